import { accessSync, constants } from "node:fs";
import { isAbsolute, join } from "node:path";
import { compactionVariables } from "../agent/clients/launch.ts";
import type { Bot } from "../state/bot.ts";
import { installation } from "../state/installation.ts";

export type Variables = Record<string, string>;

/** The named variables as the bot's units have them, or as the caller has them while there are no units. */
export function installedVariables(bot: Bot, names: readonly string[]): Variables {
  const source = installation.read(bot)?.environment ?? process.env;
  return Object.fromEntries(names.flatMap((name) => (source[name] ? [[name, source[name]]] : [])));
}

/** What an agent that we start has, on top of its server's environment. */
export function agentVariables(bot: Bot): Variables {
  return {
    ...installedVariables(bot, ["PATH", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"]),
    ...compactionVariables(bot.settings.loop.autocompact),
  };
}

/** A program that is missing from a pane or a unit would fail there unseen, so it is looked for first. */
export function requireProgram(program: string, { PATH = "" }: Variables): void {
  if (PATH.split(":").some((folder) => isAbsolute(folder) && isExecutable(join(folder, program)))) return;
  throw new Error(`${program} is not on the bot's PATH: install it, or run infra install from a shell that finds it`);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
