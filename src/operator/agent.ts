import { launch, promptStarted, withAgentByHand } from "../liveness/nudge/start.ts";
import { endStop } from "../liveness/pausing.ts";
import { runtimeFor } from "../runtime/index.ts";
import type { Started } from "../runtime/runtime.ts";
import type { ClientName } from "../settings/names.ts";
import type { Bot } from "../state/bot/open.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";

/** Ends a stop, starts the agent if it is gone, and prompts it. It throws unless the agent then runs. */
export async function startAgent(bot: Bot, client?: ClientName) {
  const launched = await withAgentByHand(bot, async () => {
    await endStop(bot);
    return launch(bot, { client });
  });
  const started = requireRunning(launched);
  return { started, nudged: await promptStarted(bot, started) };
}

export function requireRunning(started: Started) {
  if (started.outcome === "failed") throw new Fault("refused", `Cannot start the agent: ${started.detail}`);
  const { state, detail } = started.agent;
  if (state === "gone")
    throw new Fault("refused", `The agent left again at once: ${detail}. Check runtime.restart.args.`);
  if (state === "unreachable") throw new Fault("refused", `Cannot tell whether the agent runs: ${detail}`);
  return started;
}

/** The agent as its runtime sees it. It throws if the agent is not running. */
export async function runningAgent(bot: Bot) {
  const agent = await (await runtimeFor(bot)).look();
  if (agent.state !== "gone" && agent.state !== "down") return agent;
  throw new Fault("refused", `The agent is not running: ${agent.detail}. Run: ${commandLine(bot, "start")}`);
}
