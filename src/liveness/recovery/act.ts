import { recordStop } from "../../ledger/stops.ts";
import { recoveryLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { lastInterruption } from "../../state/interruption.ts";
import { recoverySteps, type Step } from "../../state/recovery.ts";
import { messageOf } from "../../system/fault.ts";
import { endWithDescendants } from "../../system/process/end.ts";
import { SECOND } from "../../system/time.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { endAgent } from "../nudge/end.ts";
import { interruptTurn, recordTurnEnd } from "../nudge/interrupt.ts";
import { restarts } from "../nudge/records.ts";
import { restartAgent } from "../nudge/restart.ts";
import { attachedCommands } from "../stalls/observe.ts";
import { describeStall, type Stall } from "../stalls/stall.ts";

type Result = Pick<Step, "ended" | "error">;

/** Takes a step against a stall, and gives why it failed, if it did. The caller holds the agent lock, and prompts next. */
export async function takeStep(bot: Bot, facts: Facts, stall: Stall, name: Step["name"]): Promise<string | undefined> {
  const at = bot.now();
  const step: Step = { name, at, cycle: facts.cycles, stall: describeStall(stall, at) };
  const earlier = facts.recovery?.slice(-9) ?? [];
  // Recorded first, so that it counts even if this process is killed.
  recoverySteps.write(bot, [...earlier, step]);
  restarts.write(bot, { ...facts.restarts, times: [...timelineOf(facts, at).restarts, at] });
  await recordStop(bot, { seenBy: "nudge", kind: "failed-turn", note: step.stall, at: stall.since });

  const result = name === "interrupt" ? await interrupt(bot, facts) : await replaceAgent(bot, facts, name === "fresh");
  recoverySteps.write(bot, [...earlier, { ...step, ...result }]);
  recoveryLog.add(bot, { ...step, ...result });
  requestRun(bot, "watchdog");
  return result.error;
}

async function interrupt(bot: Bot, facts: Facts): Promise<Result> {
  const commands = attachedCommands(bot, facts);
  const { outcome, agent } = await interruptTurn(bot);
  if (outcome === "failed") return { error: agent.detail };
  // The turn died unseen, and only its open cycle is left to end.
  if (outcome === "no-turn") await recordTurnEnd(bot);
  const ended = bot.now();
  try {
    // Codex leaves them running, and the next cycle would do their work a second time beside them.
    await endWithDescendants(commands, 2 * SECOND);
    return { ended };
  } catch (error) {
    return { ended, error: messageOf(error) };
  }
}

async function replaceAgent(bot: Bot, facts: Facts, fresh: boolean): Promise<Result> {
  // A client that is told to exit may record its turn as interrupted.
  lastInterruption.write(bot, bot.now());
  const stopped = await endAgent(bot);
  if (stopped.outcome === "left") return { error: stopped.detail };
  const ended = bot.now();
  // These facts are from before the step, so it is counted once.
  const started = await restartAgent(bot, facts, "automatic", { fresh });
  if (started.outcome === "failed") return { ended, error: started.detail };
  const isUp = started.outcome === "started" && started.agent.state !== "gone";
  return isUp ? { ended } : { ended, error: started.agent.detail };
}
