// herdr gives an agent that it restores the server's environment alone, and all the bots on a server share that.
import { agentVariables } from "../../clients/launch.ts";
import { installedBots } from "../../infra/installed/files.ts";
import type { Variables } from "../../infra/variables.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { findRepo } from "../../system/git/repo.ts";
import { socketPath } from "./socket-path.ts";

/** The agent's variables that every other bot on its server has too, with the same value. */
export async function sharedAgentVariables(bot: Bot): Promise<Variables> {
  const open = async ({ root }: { root: string }) => openBotOrLastGood(findRepo(root, { ...bot, readOnly: true }));
  const opened = await Promise.allSettled(installedBots().map(open));
  const neighbours = opened
    .flatMap((result) => (result.status === "fulfilled" ? [result.value] : []))
    .filter(({ settings }) => settings.runtime.adapter === bot.settings.runtime.adapter)
    .filter((other) => socketPath(other) === socketPath(bot))
    .map(agentVariables);
  const isShared = ([name, value]: [string, string]) => neighbours.every((theirs) => theirs[name] === value);
  return Object.fromEntries(Object.entries(agentVariables(bot)).filter(isShared));
}
