import type { Finding } from "../../alerts/finding.ts";
import type { Timeline } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { describeRecovery, planRecovery } from "../recovery/decide.ts";
import { describeStall } from "../stalls/stall.ts";

/** What to tell of a stall. It is a cause of the stopped loop, so that one trouble is one incident. */
export function stallFinding(facts: Facts, timeline: Timeline, now: number): Omit<Finding, "key"> | undefined {
  const { stall, command } = facts;
  if (!stall) return undefined;
  const plan = planRecovery(facts, timeline, now);
  // Neither has a running turn for `interrupt` to end.
  const end = stall.why === "background" || stall.why === "died" ? "restart" : "interrupt";
  const whyNot = facts.settings.runtime.recover ? "restarts have been given up" : "runtime.recover is off";
  return {
    title: "the agent has stalled",
    cause: "stalled",
    detail: describeStall(stall, now),
    tried: describeRecovery(facts, now) ?? (plan ? "nothing yet" : `nothing, since ${whyNot}`),
    advice: `See what it shows: ${command} screen. To end the wait: ${command} ${end}`,
    since: stall.since,
    // Recovery gets time to work. A stall that outlasts it is told even if no step could be taken.
    patience: plan ? (plan.hasFailed ? 1 : 5) * timeline.grace : 0,
  };
}
