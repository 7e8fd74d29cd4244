import { installedVariables, type Variables } from "../infra/variables.ts";
import { CLIENT_VARIABLES, type ClientName } from "../settings/names.ts";
import { clientIn } from "../settings/schema.ts";
import type { Bot } from "../state/bot/open.ts";
import { CLIENTS } from "./index.ts";

/** The options that the bot's agent is started with: what its client needs, then `runtime.restart.args`. */
export function clientOptions(bot: Bot, kind: ClientName): string[] {
  const { settings } = bot;
  const own = (clientIn(settings) ?? kind) === kind ? (settings.runtime.restart?.args ?? []) : [];
  return CLIENTS[kind].launch.options(bot, own);
}

/** A client's arguments. The session comes first, where an option that takes a list cannot swallow it. */
export function launchArguments(kind: ClientName, args: readonly string[], session?: string): string[] {
  // An id is read from a file or the environment, and must not pass for an option.
  if (!session || !/^\w[\w.-]*$/.test(session)) return [...args];
  return [CLIENTS[kind].launch.resume, session, ...args];
}

/** What an agent that we start has, on top of its server's environment. */
export function agentVariables(bot: Bot): Variables {
  const homes = Object.values(CLIENT_VARIABLES).map(({ home }) => home);
  const variables = installedVariables(bot, ["PATH", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", ...homes]);
  for (const { launch } of Object.values(CLIENTS)) Object.assign(variables, launch.variables?.(bot.settings));
  return variables;
}
