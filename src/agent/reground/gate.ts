import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import type { ClientName } from "../../settings/names.ts";
import type { Bot } from "../../state/bot/open.ts";
import { ifPresent, readText, replaceFile } from "../../system/files/files.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import type { Answer, Handler } from "../hooks/dispatch.ts";
import type { Hook } from "../hooks/input.ts";
import { forgetSession, openGate, type Pack, pendingPack } from "./pending-packs.ts";

/** Refuses every tool call of a session that has a pack to read, but the one that reads it. */
export const gateHandler: Handler = (event) => {
  const { bot, input, role } = event;
  if (!bot) return undefined;
  if (role === "visitor" || input.hook_event_name === "SessionEnd") forgetSession(bot, input.session_id ?? "");
  return input.hook_event_name === "PreToolUse" && input.tool_name && role !== "visitor"
    ? judgeCall(bot, event)
    : undefined;
};

/** The one call that opens the gate, as an order to the agent. */
export function howToRead(client: ClientName, path: string): string {
  return readsByShell(client)
    ? `Run exactly this command, on its own: ${readCommand(path)}`
    : `Use the Read tool, with no offset or limit, on ${path}`;
}

function judgeCall(bot: Bot, hook: Hook): Answer | undefined {
  const session = hook.input.session_id ?? "";
  const pack = pendingPack(bot, session);
  if (!pack) return undefined;
  const reads = readsWhole(hook, pack.path);
  // A subagent cannot open its parent's gate, so holding it would hold it for good.
  if (hook.input.agent_id) return { allow: reads };

  const onDisk = readText(pack.path);
  if (reads || onDisk === undefined) {
    openGate(bot, session);
    if (reads && onDisk !== pack.text) publish(pack);
    // A pack too long for a command's output is also sent as context.
    const { room, sizeOf } = CLIENTS[hook.client].limits.command;
    const willBeCut = reads && readsByShell(hook.client) && sizeOf(pack.text) > room;
    return { allow: reads, context: willBeCut ? pack.text : undefined };
  }
  if (bot.settingsFault) return undefined;
  const order = howToRead(hook.client, pack.path);
  return { deny: `This session has started or been compacted, and must read its reground pack first. ${order}` };
}

/** Sessions share the pack's path, so each one's own text is put there as it comes to read. */
export function publish({ path, text }: Pack): void {
  replaceFile(path, text, 0o600);
}

function readsWhole({ client, input }: Hook, path: string): boolean {
  const { file_path, offset, limit, command } = input.tool_input ?? {};
  if (input.tool_name === "Bash") {
    return readsByShell(client) && typeof command === "string" && command.trim() === readCommand(path);
  }
  if (input.tool_name !== "Read" || typeof file_path !== "string" || (offset ?? limit ?? null) !== null) return false;
  const named = resolve(input.cwd ?? ".", file_path.replace(/^~(?=\/)/, homedir));
  const real = (each: string) => ifPresent(() => realpathSync(each)) ?? each;
  return real(named) === real(path);
}

function readCommand(path: string): string {
  return `cat ${shellQuote(path)}`;
}

function readsByShell(client: ClientName): boolean {
  return CLIENTS[client].readsFilesBy === "shell";
}
