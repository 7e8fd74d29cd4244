import { liftBudget } from "../../agent/budget/lift.ts";
import { tallyBudget } from "../../agent/budget/tally.ts";
import { describeWeighted } from "../../agent/usage/usage.ts";
import { command } from "../../command.ts";
import { budgetStopEndsAt, dayLimit, hasBudget } from "../../state/budget.ts";
import { stamp } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { asCount } from "../values.ts";

export const commands = [
  command({
    name: "budget status",
    summary: "Show how much of the day's budget is used",
    example: "budget status",
    async run(call) {
      const bot = { ...(await call.botOrLastGood()), readOnly: true };
      const { settings } = bot;
      if (!hasBudget(settings)) return { text: "no budget is set", json: { state: "none" } };
      const { budget, spent } = await tallyBudget(bot);
      const limit = dayLimit(budget, settings, bot.now());
      const until = budgetStopEndsAt(budget);
      const state = bot.now() < until ? "spent" : spent.unknown ? "unknown" : "open";
      const parts = [
        state === "spent" ? `spent until ${localTime(until, settings.timezone)}` : state,
        `${spent.unknown ? "at least " : ""}${describeWeighted(spent.today, settings)} today`,
        limit === Infinity ? "no limit today" : `the limit is ${describeWeighted(limit, settings)}`,
        spent.unknown,
      ];
      const json = {
        state,
        today: spent.today,
        limit: limit === Infinity ? null : limit,
        until: state === "spent" ? stamp(until) : null,
        unknown: spent.unknown ?? null,
      };
      return { text: parts.filter(Boolean).join(" · "), json };
    },
  }),
  command({
    name: "budget lift",
    summary: "Let the agent go on past the day's limit, until midnight",
    flags: { tokens: { value: "N", help: "allow only so many more weighted tokens" } },
    example: "budget lift --tokens 500000",
    exits: "0 lifted · 1 the bot has no limit per day",
    async run({ flags: { tokens }, ...call }) {
      const more = tokens === undefined ? undefined : asCount("--tokens", tokens);
      const bot = await call.botOrLastGood();
      const { until, limit } = await liftBudget(bot, more);
      const inForce = limit === null ? "no limit" : `the limit is ${describeWeighted(limit, bot.settings)}`;
      const text = `lifted · ${inForce} until ${localTime(until, bot.settings.timezone)}`;
      return { text, json: { lifted: true, until: stamp(until), limit } };
    },
  }),
];
