import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { CLIENT_VARIABLES } from "../../settings/names.ts";
import { ifPresent, linesBackwards, readText } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { ownPidOf, readProcess, variableOf } from "../../system/process/list.ts";
import type { SessionFile } from "../client.ts";
import { transcript } from "./transcript.ts";

const schema = z.object({
  sessionId: z.string(),
  procStart: z.string(),
  status: z.catch(z.string(), ""),
  messagingSocketPath: z.catch(z.optional(z.string()), undefined),
});

/** `shell` is the rest after a turn that left a command running in the background. */
const STATUSES = new Map<string, SessionFile["status"]>([
  ["idle", "idle"],
  ["shell", "idle"],
  ["busy", "busy"],
  ["waiting", "waiting"],
]);

export function configDirOf(pid: number): string {
  return variableOf(pid, CLIENT_VARIABLES.claude.home) ?? join(variableOf(pid, "HOME") ?? homedir(), ".claude");
}

export function sessionFile(pid: number): SessionFile | undefined {
  const folder = configDirOf(pid);
  const file = schema.safeParse(parseJson(readText(join(folder, "sessions", `${ownPidOf(pid)}.json`)) ?? "")).data;
  // A killed client leaves its file behind, and its pid goes to another process.
  if (!file || Number(file.procStart) !== readProcess(pid)?.startTicks) return undefined;
  const status = STATUSES.get(file.status);
  return {
    session: file.sessionId,
    status: status === "busy" && turnIsOver(folder, file.sessionId) ? "background" : status,
    inbox: file.messagingSocketPath,
  };
}

/** The client stays `busy` while a subagent or a teammate lives, even an idle one. Its transcript tells that from a turn. */
function turnIsOver(folder: string, session: string): boolean {
  const projects = join(folder, "projects");
  const paths = (ifPresent(() => readdirSync(projects)) ?? []).map((name) => join(projects, name, `${session}.jsonl`));
  const path = paths.find((each) => existsSync(each));
  for (const line of path ? linesBackwards(path) : []) {
    if (transcript.endingOf(line)) return true;
    const events = transcript.signs.some((sign) => line.includes(sign)) ? transcript.eventsOf(parseJson(line)) : [];
    const last = events.findLast(({ type }) => type !== "note");
    if (last) return last.type === "answer" && line.includes('"stop_reason":"end_turn"');
  }
  return false;
}
