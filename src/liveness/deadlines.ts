import { judgeLock, type LockState } from "../state/lock.ts";
import { pauseEnd } from "../state/pause.ts";
import type { TurnFailure } from "../state/sessions.ts";
import { HOUR, MINUTE, SECOND } from "../system/time.ts";
import type { Facts } from "./facts.ts";
import type { Prompt } from "./nudge/records.ts";
import { retryAt } from "./turn-failure.ts";

/** The facts as deadlines. The nudge and the watchdog both read them from here, so they cannot disagree. */
export interface Timeline {
  grace: number;
  lock: LockState;
  paused: boolean;
  /** Since when the loop has been stopped, if it is. */
  stoppedAt: number;
  /** The last cycle that ends an outage. It is missing while that cycle has its lock, since its commit may yet fail. */
  recoveredAt?: number;
  /** From when the loop has earned a nudge, unless a cycle is in progress. */
  overdueAt: number;
  /** From when its silence is an outage, whatever the cause. */
  outageAt: number;
  /** No alert goes out before this. */
  alertsHeldUntil: number;
  /** Until when a person is taken to be at the agent's terminal. */
  attendedUntil: number;
  /** The failure of the present agent's last turn. Nothing is sent before its retry, which is `overdue`. */
  failure?: TurnFailure;
  /** Unanswered prompts to the agent that is there now. */
  prompts: Prompt[];
  /** The restarts of the last hour, and whether they have been given up. */
  restarts: number[];
  gaveUp: boolean;
}

const ATTENDED = 10 * MINUTE;

export function timelineOf(facts: Facts, now: number): Timeline {
  const { liveness } = facts.settings;
  const { last, hostBreak, session } = facts;
  const grace = liveness.grace_minutes * MINUTE;
  const lock = judgeLock(facts.lock, facts.settings, now);
  const resumed = pauseEnd(facts.pause);
  const alive = last?.at ?? facts.firstWatchedAt;
  const booted = hostBreak?.kind === "boot" ? hostBreak.at : -Infinity;

  // A new agent has no wake armed, whatever the old one promised.
  const started = facts.restarts.latest?.cycle === facts.cycles ? facts.restarts.latest.at : -Infinity;
  const newborn = Math.max(started, booted >= (alive ?? 0) + SECOND ? booted : -Infinity);
  const armed = session?.armed?.fresh ? session.armed.wakes.flatMap(({ at }) => at ?? []) : [];
  const due = armed.length > 0 ? Math.min(...armed) : last?.dueAt;
  const overdue = Math.min(
    alive === undefined ? now : alive + liveness.nudge_minutes * MINUTE,
    Math.min(due ?? Infinity, session?.unarmed ?? Infinity) + grace,
    lock.state === "abandoned" ? lock.lock.started + grace : Infinity,
    newborn > 0 ? newborn : Infinity,
  );
  const failed = session?.failure;
  const failure = failed && failed.at >= newborn && failed.at <= now ? failed : undefined;
  const promised = [failure?.first, session?.unarmed, due].find((time) => time !== undefined && time <= now);
  const attended = session?.attended !== undefined && session.attended <= now ? session.attended + ATTENDED : -Infinity;
  const extended = facts.lock?.progress?.extendedUntil ?? 0;

  return {
    grace,
    lock,
    paused: now < resumed,
    stoppedAt: Math.min(now, Math.max(promised ?? alive ?? now, resumed)),
    recoveredAt: (facts.completedAt ?? 0) < (facts.lock?.started ?? Infinity) ? facts.completedAt : undefined,
    overdueAt: failure ? retryAt(failure, facts.settings) : overdue,
    attendedUntil: attended,
    failure,
    outageAt: Math.max(Math.max(alive ?? now, resumed) + liveness.watchdog_minutes * MINUTE, extended),
    alertsHeldUntil: Math.max(resumed + grace, hostBreak && hostBreak.at <= now ? hostBreak.at + 5 * grace : -Infinity),
    prompts: facts.unanswered.filter(({ at }) => at <= now && at >= Math.max(newborn, resumed, failure?.at ?? 0)),
    restarts: facts.restarts.times.filter((at) => at > Math.max(now - HOUR, booted) && at <= now),
    gaveUp: (facts.restarts.gaveUp ?? -Infinity) > Math.max(facts.completedAt ?? 0, booted),
  };
}

/** The earliest of the times that lie ahead. */
export function earliestAfter(now: number, times: readonly (number | undefined | false)[]): number | undefined {
  const earliest = Math.min(...times.filter((time): time is number => typeof time === "number" && time > now));
  return earliest === Infinity ? undefined : earliest;
}
