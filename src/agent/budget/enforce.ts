import { queueEscalation } from "../../alerts/queue.ts";
import { CLIENTS } from "../../clients/index.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type Budget, budgetFile, budgetStopEndsAt, forgetCutOff } from "../../state/budget.ts";
import { requestRun } from "../../state/flags.ts";
import { park, takeBackAttempt } from "../../state/items.ts";
import { readLock, releaseLock } from "../../state/lock.ts";
import { loopSession, sessions } from "../../state/sessions.ts";
import { withState } from "../../state/store/state-file.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { localTime } from "../../system/zone.ts";
import type { Answer } from "../hooks/dispatch.ts";
import { isFromPerson, isTaskNotification } from "../hooks/events.ts";
import type { Hook } from "../hooks/input.ts";
import { noteStop } from "../usage/cycles.ts";
import { describeWeighted } from "../usage/usage.ts";
import { tallyBudget } from "./tally.ts";

/** Stops the turn at this tool call if a limit is reached, or if the turn has been stopped before. */
export async function judgeCall(bot: Bot, { client }: Hook): Promise<Answer | undefined> {
  const { budget, spent } = await tallyBudget(bot);
  const limit = bot.settings.budget.tokens_per_cycle ?? Infinity;
  const overrun = spent.cycle >= limit && `its cycle went over the limit of ${describeWeighted(limit, bot.settings)}`;
  const reason =
    whyDayIsOver(bot, budgetStopEndsAt(budget)) ??
    (overrun ? `The turn is stopped: ${overrun}.` : budget.cutOff?.reason);
  if (!reason) return undefined;
  const ranOnAt = CLIENTS[client].hooks.canStopTurn ? undefined : bot.now();
  // A record that cannot be written must not let the turn run on.
  await cutOff(bot, { reason, ranOnAt }, overrun).catch(() => {});
  return { stop: reason };
}

/** Drops the prompts that the client sends itself, a wake-up or a task's notification, where they would only cost more. */
export async function judgePrompt(bot: Bot, { input: { prompt = "" } }: Hook): Promise<Answer | undefined> {
  const { budget } = await tallyBudget(bot);
  const resumesStoppedTurn = isTaskNotification(prompt) ? budget.cutOff?.reason : undefined;
  const reason = whyDayIsOver(bot, budgetStopEndsAt(budget)) ?? resumesStoppedTurn;
  if (reason && !isFromPerson(prompt, bot.settings.loop.prompt, loopSession(bot))) {
    await cutOff(bot, { reason }, false).catch(() => {});
    return { block: reason };
  }
  await forgetCutOff(bot);
  return undefined;
}

function whyDayIsOver(bot: Bot, until: number): string | undefined {
  if (bot.now() >= until) return undefined;
  const ends = localTime(until, bot.settings.timezone);
  return `The day's budget is spent. Work goes on at ${ends}, or once the operator runs: ${commandLine(bot, "budget lift")}`;
}

/** Records the end of the turn, which no hook will report, and gives up its cycle. Neither is an outage. */
async function cutOff(bot: Bot, why: Budget["cutOff"], overrun: string | false): Promise<void> {
  const at = bot.now();
  // Subagents call tools side by side, and only the first of them finds the cycle.
  const cycle = await withState(bot, () => {
    const budget = budgetFile.read(bot);
    const stop = at < budgetStopEndsAt(budget) ? budget.stop : { since: at, until: at };
    budgetFile.write(bot, { ...budget, stop, cutOff: why });
    const { loop, others } = sessions.read(bot);
    sessions.write(bot, {
      loop: loop && { ...loop, turn: { state: "ended", at }, unarmed: loop.unarmed ?? at },
      others,
    });
    const lock = readLock(bot);
    if (!lock?.work) return undefined;
    releaseLock(bot);
    return lock.progress?.serial;
  });
  if (cycle !== undefined) await (overrun ? parkCycle(bot, cycle, overrun) : takeBackAttempt(bot, cycle));
  await noteStop(bot);
  requestRun(bot, "nudge", "watchdog");
}

/** The operator hears of parked items from the watchdog, and so needs a message only when there are none. */
async function parkCycle(bot: Bot, cycle: number, why: string): Promise<void> {
  const items = await park(bot, (item) => !item.parked && item.cycle === cycle, why);
  if (items.some((item) => item.cycle === cycle)) return;
  await withState(bot, () => queueEscalation(bot, `the agent was stopped: ${why}`, "budget-cycle"));
}
