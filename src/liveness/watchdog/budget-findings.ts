import { describeWeighted } from "../../agent/usage/usage.ts";
import type { Finding } from "../../alerts/finding.ts";
import { dayLimit } from "../../state/budget.ts";
import { MINUTE } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import type { Facts } from "../facts.ts";

export function* budgetFindings({ budget, settings, command }: Facts, now: number): Generator<Finding> {
  if (budget?.stop && now < budget.stop.until) {
    const ends = localTime(budget.stop.until, settings.timezone);
    yield {
      key: "budget",
      title: "the day's budget is spent",
      cause: "budget-spent",
      detail: `the agent has reached its limit of ${describeWeighted(dayLimit(budget, settings, now), settings)}`,
      tried: "its turn is stopped, it gets no prompts, and items wait",
      advice: `Work goes on at ${ends}. To go on now: ${command} budget lift`,
      beganAt: budget.stop.since,
      patience: 0,
    };
  }
  if (budget?.unknown) {
    yield {
      key: "budget-unknown",
      title: "the budget may not hold, as its usage is unknown",
      cause: "usage-unknown",
      detail: budget.unknown,
      tried: "the agent goes on, and what can be counted still counts",
      advice: `See: ${command} usage`,
      patience: settings.liveness.grace_minutes * MINUTE,
    };
  }
}
