import { STEPS, type Step } from "../../state/recovery.ts";
import { count } from "../../system/text.ts";
import { duration, HOUR } from "../../system/time.ts";
import { MAX_RESTARTS, type Timeline } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { describeStall, type Stall } from "../stalls/stall.ts";

export interface Recover {
  action: "recover";
  step: Step["name"];
  stall: Stall;
  detail: string;
}

type Decision = Recover | { action: "look" } | { action: "hold"; reason: "stalled"; detail: string; nextAt: number };

interface Plan {
  step: Step["name"];
  at: number;
  /** Every step has failed, or the hour's restarts are used up. The operator is told, and this is only another try. */
  hasFailed: boolean;
}

const WORDS: Record<Step["name"], string> = {
  interrupt: "Esc",
  resume: "a restart that resumes the session",
  fresh: "a restart with a fresh session",
};

/** What to do about a stall, or undefined if the nudge is to go on as usual. Its caller holds for a pause or a person. */
export function decideRecovery(facts: Facts, timeline: Timeline, now: number): Decision | undefined {
  const { stall, agent } = facts;
  const plan = planRecovery(facts, timeline, now);
  if (!agent) return plan || mayHaveDied(facts, now - timeline.grace) ? { action: "look" } : undefined;
  if (!stall || !plan) return undefined;
  if (!canRecover(facts)) return undefined;
  const stalled = describeStall(stall, now);
  if (now >= plan.at)
    return { action: "recover", step: plan.step, stall, detail: `${WORDS[plan.step]}, after ${stalled}` };
  const detail = `${stalled}; the next step is in ${duration(plan.at - now)}`;
  // The agent may die meanwhile, and nothing would tell us.
  return { action: "hold", reason: "stalled", detail, nextAt: Math.min(plan.at, now + timeline.grace) };
}

/** The next step against the stall, where there is one and `runtime.recover` allows it. */
export function planRecovery(facts: Facts, { restarts, grace, gaveUp }: Timeline, now: number): Plan | undefined {
  const { stall, settings } = facts;
  if (!stall || !settings.runtime.recover || gaveUp) return undefined;
  const taken = stepsTaken(facts, now);
  const last = taken.at(-1);
  const usable = STEPS.filter((step) => {
    // Without a restart section, nothing says how the client is to be started.
    if (!settings.runtime.restart) return step === "interrupt";
    // A background task has no turn for Esc to end.
    return step !== "interrupt" || stall.why !== "background";
  });
  const untried = usable.find((step) => taken.every(({ name }) => STEPS.indexOf(name) < STEPS.indexOf(step)));
  const allowedAt = (restarts.at(-MAX_RESTARTS) ?? -Infinity) + HOUR;
  // The cause may pass by itself, as an outage of the model's service does, so the steps come round again, slowly.
  const again = usable[(usable.findIndex((step) => step === last?.name) + 1) % usable.length] ?? "interrupt";
  return {
    step: untried ?? again,
    at: Math.max(allowedAt, (last?.at ?? -Infinity) + (untried ? grace : HOUR)),
    hasFailed: !untried || now < allowedAt,
  };
}

/** Only a look tells a turn that has died in its cycle from one that has been quiet `since` then. */
function mayHaveDied({ settings, lock, progressAt = Infinity }: Facts, since: number): boolean {
  return settings.runtime.recover === true && lock?.work?.state === "live" && progressAt <= since;
}

/** Whether a step is safe for the agent as it was seen. A dialog is a person's to answer, and a dead agent is restarted. */
function canRecover({ agent }: Facts): boolean {
  return agent?.state === "working" || agent?.state === "idle" || agent?.state === "draft" || Boolean(agent?.atRest);
}

/** What an alert says was tried against a stall, if anything was. */
export function describeRecovery(facts: Facts, now: number): string | undefined {
  const taken = stepsTaken(facts, now);
  const last = taken.at(-1);
  if (!last) return undefined;
  const names = [...new Set(taken.map(({ name }) => WORDS[name]))].join(", then ");
  const failed = last.error ? `, which failed: ${last.error}` : "";
  return `${count(taken.length, "step")} against a stall (${names}), the last ${duration(now - last.at)} ago${failed}`;
}

/** The steps since the last complete cycle, which alone shows that one has worked. */
function stepsTaken({ recovery = [], completedAt = 0 }: Facts, now: number): Step[] {
  return recovery.filter(({ at }) => completedAt < at && at <= now);
}
