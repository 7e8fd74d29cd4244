import type { Bot } from "../../state/bot/open.ts";
import { budgetFile } from "../../state/budget.ts";
import { Fault } from "../../system/fault.ts";
import { nextMidnight } from "../../system/zone.ts";
import { tallyBudget } from "./tally.ts";

/** Sets the day's limit aside until midnight, or only allows so many `more` weighted tokens. */
export async function liftBudget(bot: Bot, more?: number): Promise<{ until: number; limit: number | null }> {
  const { budget, timezone } = bot.settings;
  if (budget.tokens_per_day === undefined) {
    throw new Fault("refused", "There is nothing to lift: budget.tokens_per_day is not set.");
  }
  const { spent } = await tallyBudget(bot);
  const limit = more === undefined ? null : Math.max(spent.today, budget.tokens_per_day) + more;
  const lift = { until: nextMidnight(bot.now(), timezone), limit };
  await budgetFile.update(bot, (before) => ({ ...before, lift }));
  await tallyBudget(bot);
  return lift;
}
