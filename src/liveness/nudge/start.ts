import type { Started } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { Fault } from "../../system/fault.ts";
import { MINUTE } from "../../system/time.ts";
import { storedFacts } from "../observe.ts";
import { type NudgeResult, nudge, withAgentLock } from "./act.ts";
import { restartAgent, type StartOptions } from "./restart.ts";

/** Runs a person's `job` under the agent lock, for which it waits. */
export async function withAgentByHand<T extends object>(bot: Bot, job: () => Promise<T>): Promise<T> {
  const done = await withAgentLock(bot, job, 2 * MINUTE);
  if (!done) throw new Fault("refused", "A nudge is still busy with the agent. Try again in a minute.");
  return done;
}

/** A start by hand. It is not counted, and lifts the limit on restarts. The caller holds the agent lock. */
export async function launch(bot: Bot, options: StartOptions): Promise<Started> {
  const facts = storedFacts(bot);
  if (!facts.agentAlive) return restartAgent(bot, facts, "by hand", options);
  return { outcome: "present", agent: { state: "unknown", detail: "the process that ran the last cycle still runs" } };
}

/** Nudges an agent that was just launched. */
export async function promptStarted(bot: Bot, { outcome }: Started): Promise<NudgeResult | undefined> {
  if (outcome !== "started") return undefined;
  const nudged = await nudge(bot);
  requestRun(bot, "nudge", "watchdog");
  return nudged;
}
