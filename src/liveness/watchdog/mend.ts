import { CHECKS } from "../../alerts/finding.ts";
import type { Job } from "../../state/flags.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { decideRecovery } from "../recovery/decide.ts";
import type { WatchdogDecision } from "./decide.ts";

/** The jobs that may mend what was found before it is told. Nothing else would start them soon while the agent sleeps. */
export function jobsToMend(facts: Facts, { alerts }: WatchdogDecision, now: number): Job[] {
  const timeline = timelineOf(facts, now);
  const { asleep, gaveUp } = timeline;
  const isDead = facts.agent?.state === "gone" || facts.agent?.state === "down";
  const jobs: Job[] = [];
  if (isDead && asleep && !gaveUp && facts.settings.runtime.restart) jobs.push("nudge");
  if (decideRecovery(facts, timeline, now)?.action === "recover") jobs.push("nudge");
  if (CHECKS in alerts.suspects) jobs.push("check");
  return jobs;
}
