import { clientIn } from "../settings/client.ts";
import type { Settings } from "../settings/schema.ts";
import type { Bot } from "../state/bot/open.ts";
import { opensSandbox, sandboxOptions, writableFolders } from "./codex/sandbox.ts";

export type Client = "claude" | "codex";

/** The options that the bot's agent is started with: what its client needs, then `runtime.restart.args`. */
export function clientOptions(bot: Bot, kind: Client): string[] {
  const { settings } = bot;
  const own = (clientIn(settings) ?? kind) === kind ? (settings.runtime.restart?.args ?? []) : [];
  if (kind === "claude" || !(settings.runtime.client || settings.runtime.allow_loop)) return own;
  return [
    // The shared daemon goes on with a turn after its terminal is gone.
    ...(own.some((word) => /^--(no-daemon|remote)\b/.test(word)) ? [] : ["--no-daemon"]),
    ...(opensSandbox(settings) ? sandboxOptions(writableFolders(bot), own) : []),
    ...own,
  ];
}

/** A client's arguments. The session comes first, where an option that takes a list cannot swallow it. */
export function launchArguments(kind: Client, args: readonly string[], session?: string): string[] {
  // An id is read from a file or the environment, and must not pass for an option.
  if (!session || !/^\w[\w.-]*$/.test(session)) return [...args];
  return [kind === "claude" ? "--resume" : "resume", session, ...args];
}

/** The variables that carry `loop.autocompact` to a client. */
export function compactionVariables(window: Settings["loop"]["autocompact"]): Record<string, string> {
  if (window === undefined) return {};
  const tokens = String(window).replace(/k$/i, "000").replace(/m$/i, "000000");
  return { CLAUDE_CODE_AUTO_COMPACT_WINDOW: tokens };
}

/** Whether a process with these arguments is Claude Code or Codex, as a native program or a script. */
export function isClient([program = "", ...rest]: readonly string[]): boolean {
  const script = /(^|\/)(node|nodejs|bun)$/.test(program) ? rest.find((word) => !word.startsWith("-")) : program;
  return /(^|\/)(claude(\.exe)?|claude-code\/cli\.js|claude\/versions\/[\d.]+|codex(\.js|-\w+-unknown-linux-\w+)?)$/.test(
    script ?? "",
  );
}
