// The operator's ways to end a turn or an agent. Each throws if the agent could not be made to obey.
import { endAgent } from "../../liveness/nudge/end.ts";
import { type Interrupted, interruptTurn } from "../../liveness/nudge/interrupt.ts";
import { launch, promptStarted, withAgentByHand } from "../../liveness/nudge/start.ts";
import { storedFacts } from "../../liveness/observe.ts";
import { beginStop, refuseIfStopped } from "../../liveness/pausing.ts";
import type { Stopped } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { takeBackAttempt } from "../../state/items.ts";
import { readLock } from "../../state/lock.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { requireRunning } from "../agent.ts";

export function interruptAgent(bot: Bot): Promise<Interrupted> {
  return steering(bot, async () => {
    const interrupted = await interruptTurn(bot);
    if (interrupted.outcome !== "failed") return interrupted;
    const advice = `See why with ${commandLine(bot, "screen")}, or end it with ${commandLine(bot, "restart")}`;
    throw new Fault("refused", `Cannot interrupt the turn: ${interrupted.agent.detail}. ${advice}`);
  });
}

/** Ends the agent if it runs, and starts it again. It is not counted against the limit on restarts. */
export async function restartByHand(bot: Bot, fresh: boolean) {
  const { ended, started } = await steering(bot, async () => {
    refuseIfStopped(bot);
    const ended = await end(bot, "Cannot end the agent");
    return { ended, started: await launch(bot, { fresh }) };
  });
  const running = requireRunning(started);
  if (running.outcome === "present") throw new Fault("refused", `No new agent was started: ${running.agent.detail}`);
  return { ended, started: running, nudged: await promptStarted(bot, running) };
}

/** Ends the agent, and keeps it and the alerts off until `start`. */
export async function stopBot(bot: Bot, reason: string): Promise<Stopped> {
  // First, so that the agent's exit is no outage and nothing restarts it.
  await beginStop(bot, reason);
  return steering(bot, () => end(bot, "Cycles, restarts and alerts are off, but the agent may still run"));
}

async function end(bot: Bot, failure: string): Promise<Stopped> {
  // A Codex on its shared daemon would go on with the turn after its terminal is gone.
  await interruptTurn(bot);
  const stopped = await endAgent(bot);
  if (stopped.outcome === "left") throw new Fault("refused", `${failure}: ${stopped.detail}`);
  if (!storedFacts(bot).agentAlive) return stopped;
  throw new Fault("refused", `${failure}: the process that ran the last cycle is outside the runtime. End it there.`);
}

/** A cycle that the operator cuts short is no fault of its items, and so brings none nearer to being parked. */
function steering<T extends object>(bot: Bot, job: () => Promise<T>): Promise<T> {
  return withAgentByHand(bot, async () => {
    const cycle = readLock(bot)?.progress?.serial;
    try {
      return await job();
    } finally {
      if (cycle !== undefined && !readLock(bot)) await takeBackAttempt(bot, cycle);
      requestRun(bot, "nudge", "watchdog");
    }
  });
}
