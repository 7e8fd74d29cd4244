// Tells a client's process from any other, whatever its file is called.
import { resolve } from "node:path";
import { CLIENT_NAMES, type ClientName } from "../settings/names.ts";
import { argumentsOf, executableOf, folderOf, openFilesOf } from "../system/process/list.ts";
import { CLIENTS } from "./index.ts";

export interface ClientProcess {
  pid: number;
  client: ClientName;
}

/** The client that a process runs, as a native program or a script. */
export function clientOf(pid: number): ClientName | undefined {
  const [program = "", ...rest] = argumentsOf({ pid });
  const script = /(^|\/)(node|nodejs|bun)$/.test(program) ? rest.find((word) => !word.startsWith("-")) : program;
  const paths = [script ?? "", executableOf(pid)];
  return (
    CLIENT_NAMES.find((name) => paths.some((path) => CLIENTS[name].launch.program.test(path))) ??
    CLIENT_NAMES.find((name) => showsItself(name, pid))
  );
}

/** A copy under another name still keeps the client's own files. */
function showsItself(client: ClientName, pid: number): boolean {
  const { heldFile } = CLIENTS[client].launch;
  if (heldFile) return openFilesOf(pid).some((path) => heldFile.test(path));
  return CLIENTS[client].sessionFile?.(pid) !== undefined;
}

export function clientsAmong(pids: readonly number[]): ClientProcess[] {
  return pids.flatMap((pid) => {
    const client = clientOf(pid);
    return client ? [{ pid, client }] : [];
  });
}

/** Whether another agent started it, in a pane of its own. */
export function isHelper({ pid, client }: ClientProcess): boolean {
  return argumentsOf({ pid }).some((word) => CLIENTS[client].launch.helperOption?.test(word));
}

/** The folder that it works in. Undefined where its process may not be read. */
export function workingFolder({ pid, client }: ClientProcess): string | undefined {
  const started = folderOf(pid);
  const chosen = CLIENTS[client].launch.folderOption?.exec(argumentsOf({ pid }).join("\0"))?.[1];
  return started ? resolve(started, chosen ?? "") : undefined;
}
