import { queueEscalation } from "../../alerts/queue.ts";
import type { Settings } from "../../settings/schema.ts";
import { budgetStopLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type Budget, budgetFile, budgetStopEndsAt, dayLimit, hasBudget } from "../../state/budget.ts";
import { requestRun } from "../../state/flags.ts";
import { progress } from "../../state/progress.ts";
import { withState } from "../../state/store/state-file.ts";
import { localTime, nextMidnight } from "../../system/zone.ts";
import { seeEveryCall } from "../reground/pending-packs.ts";
import { currentUsage, describeWeighted, weighted } from "../usage/usage.ts";

/** Weighted tokens. With `unknown` they are what could be counted, and so a lower bound. */
export interface Spending {
  today: number;
  /** Zero while no cycle is open. */
  cycle: number;
  unknown?: string;
}

const WARNING_SHARE = 0.8;

/** Counts what has been spent, starts or ends the day's stop accordingly, and warns the operator when that is due. */
export async function tallyBudget(bot: Bot): Promise<{ budget: Budget; spent: Spending }> {
  seeEveryCall(bot, hasBudget(bot.settings));
  const spent = hasBudget(bot.settings) ? await spendingOf(bot) : { today: 0, cycle: 0 };
  const stored = budgetFile.read(bot);
  const budget = afterSpending(stored, spent, bot.settings, bot.now());
  if (JSON.stringify(budget) === JSON.stringify(stored) || bot.readOnly) return { budget, spent };
  // The limit holds even where its record cannot be written.
  await withState(bot, () => record(bot, spent)).catch(() => {});
  return { budget, spent };
}

export function afterSpending(before: Budget, spent: Spending, settings: Settings, now: number): Budget {
  const budget: Budget = { ...before, unknown: spent.unknown };
  const limit = dayLimit(before, settings, now);
  const isStopped = now < budgetStopEndsAt(before);
  if (spent.today >= limit) {
    return isStopped ? budget : { ...budget, stop: { since: now, until: nextMidnight(now, settings.timezone) } };
  }
  // The limit was lifted, raised or removed.
  if (isStopped && before.stop) budget.stop = { ...before.stop, until: now };
  const isWarned = now < Math.max(before.warnedUntil ?? 0, before.lift?.until ?? 0);
  if (spent.today >= WARNING_SHARE * limit && !isWarned) budget.warnedUntil = nextMidnight(now, settings.timezone);
  return budget;
}

function record(bot: Bot, spent: Spending): void {
  const { settings } = bot;
  const before = budgetFile.read(bot);
  const after = afterSpending(before, spent, settings, bot.now());
  if (after.warnedUntil !== undefined && after.warnedUntil !== before.warnedUntil) {
    const limit = describeWeighted(dayLimit(after, settings, bot.now()), settings);
    const lines = [
      `${WARNING_SHARE * 100}% of the day's budget is used`,
      `Used: ${spent.unknown ? "at least " : ""}${describeWeighted(spent.today, settings)} of ${limit}`,
      `Next: Nothing yet. At the limit, the agent is stopped until ${localTime(after.warnedUntil, settings.timezone)}.`,
    ];
    queueEscalation(bot, lines.join("\n"));
  }
  if (after.stop && after.stop !== before.stop) budgetStopLog.add(bot, after.stop);
  budgetFile.write(bot, after);
  requestRun(bot, "nudge", "watchdog");
}

async function spendingOf(bot: Bot): Promise<Spending> {
  const { today, cycle } = await currentUsage(bot);
  const { settings } = bot;
  const unknown = settings.budget.tokens_per_day === undefined ? cycle?.unknown : today.unknown;
  return {
    today: weighted(today.tokens, settings),
    cycle: cycle ? weighted(cycle.tokens, settings) : 0,
    // Before the first cycle there is no session to count.
    unknown: progress.read(bot).serial > 0 ? unknown : undefined,
  };
}
