import { afterEvent } from "../../agent/hooks/turns.ts";
import { recordStop } from "../../ledger/stops.ts";
import { runtimeFor } from "../../runtime/index.ts";
import { recoveryLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { readLock, releaseLock } from "../../state/lock.ts";
import { recoverySteps, type Step } from "../../state/recovery.ts";
import { sessions } from "../../state/sessions.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { endAgent } from "../nudge/end.ts";
import { restarts } from "../nudge/records.ts";
import { restartAgent } from "../nudge/restart.ts";
import { describeStall, type Stall } from "../stalls/stall.ts";

type Result = Pick<Step, "ended" | "error">;

/** Takes a step against a stall, and gives why it failed, if it did. The caller holds the agent lock, and prompts next. */
export async function takeStep(bot: Bot, facts: Facts, stall: Stall, name: Step["name"]): Promise<string | undefined> {
  const at = bot.now();
  const step: Step = { name, at, cycle: facts.cycles, stall: describeStall(stall, at) };
  const earlier = facts.recovery?.slice(-9) ?? [];
  // Recorded first, so that it counts even if this process is killed, and so that our Esc is not taken for a person's.
  recoverySteps.write(bot, [...earlier, step]);
  restarts.write(bot, { ...facts.restarts, times: [...timelineOf(facts, at).restarts, at] });
  await recordStop(bot, { seenBy: "nudge", kind: "failed-turn", note: step.stall, at: stall.since });

  const result = name === "interrupt" ? await interrupt(bot, facts) : await replaceAgent(bot, facts, name === "fresh");
  recoverySteps.write(bot, [...earlier, { ...step, ...result }]);
  recoveryLog.add(bot, { ...step, ...result });
  requestRun(bot, "watchdog");
  return result.error;
}

/** Esc fires no hook, so the end of the turn is recorded here. The cycle's items stay open for the next one. */
async function interrupt(bot: Bot, { cycles }: Facts): Promise<Result> {
  const { state, detail, atRest } = await (await runtimeFor(bot)).interrupt();
  if (state !== "idle" && state !== "draft" && !atRest) return { error: detail };
  const ended = bot.now();
  await sessions.update(bot, ({ loop, others }) => ({
    loop: loop && afterEvent(loop, { type: "stall" }, cycles, ended).session,
    others,
  }));
  if (readLock(bot)?.progress?.serial === cycles) releaseLock(bot);
  return { ended };
}

async function replaceAgent(bot: Bot, facts: Facts, fresh: boolean): Promise<Result> {
  const stopped = await endAgent(bot);
  if (stopped.outcome === "left") return { error: stopped.detail };
  const ended = bot.now();
  // These facts are from before the step, so it is counted once.
  const started = await restartAgent(bot, facts, "automatic", { fresh });
  if (started.outcome === "failed") return { ended, error: started.detail };
  const isUp = started.outcome === "started" && started.agent.state !== "gone";
  return isUp ? { ended } : { ended, error: started.agent.detail };
}
