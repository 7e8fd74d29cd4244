import { MINUTE } from "../system/time.ts";
import type { Facts } from "./facts.ts";

export interface Timeline {
  /** The last sign of life. */
  alive: number;
  /** From when the loop has earned a nudge. */
  overdue: number;
  /** From when its silence is an outage. */
  silent: number;
}

export function timelineOf({ settings: { liveness }, last, watchedSince }: Facts, now: number): Timeline {
  const known = last?.at ?? watchedSince;
  const alive = known ?? now;
  return {
    alive,
    overdue: known === undefined ? now : alive + liveness.nudge_minutes * MINUTE,
    silent: alive + liveness.watchdog_minutes * MINUTE,
  };
}
