import { isAbsolute } from "node:path";
import which from "which";
import { DEFAULT_CLIENT } from "../settings/names.ts";
import { clientIn } from "../settings/schema.ts";
import type { Bot } from "../state/bot/open.ts";
import { installation } from "../state/installation.ts";
import { followVersions } from "../system/launcher/versioned-paths.ts";

export type Variables = Record<string, string>;

/** The named variables as the bot's units have them, or as the caller has them while there are no units. */
export function installedVariables(bot: Bot, names: readonly string[]): Variables {
  const recorded = installation.read(bot)?.environment;
  const source: NodeJS.ProcessEnv = recorded ? { ...recorded, PATH: followVersions(recorded.PATH ?? "") } : process.env;
  return Object.fromEntries(names.flatMap((name) => (source[name] ? [[name, source[name]]] : [])));
}

/** A program that is missing from a pane or a unit would fail there unseen, so it is looked for first. */
export function requireProgram(program: string, { PATH = "" }: Variables): void {
  if (isOnPath(program, PATH)) return;
  throw new Error(`${program} is not on the bot's PATH: install it, or run infra install from a shell that finds it`);
}

/** The programs that a restart would need, and would not find. A running agent hides their loss until then. */
export function missingForRestart(bot: Bot): string[] {
  const { adapter, restart } = bot.settings.runtime;
  if (!restart) return [];
  const { PATH = "" } = installedVariables(bot, ["PATH"]);
  return [clientIn(bot.settings) ?? DEFAULT_CLIENT, adapter].filter((program) => !isOnPath(program, PATH));
}

export function isOnPath(program: string, PATH = process.env.PATH ?? ""): boolean {
  return (which.sync(program, { path: PATH, all: true, nothrow: true }) ?? []).some(isAbsolute);
}
