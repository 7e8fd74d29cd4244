import { HOUR } from "../../system/time.ts";
import type { History } from "../report/history.ts";

/** The gravest thing in an hour. `before` is before the bot existed. */
export type Hour = "outage" | "degraded" | "paused" | "cycles" | "silent" | "before";

export const STRIP_HOURS = 48;

/** The hours up to `now`, oldest first. */
export function stripOf({ cycles, outages, pauses, since }: History, now: number): Hour[] {
  return Array.from({ length: STRIP_HOURS }, (_, index) => {
    const from = now - (STRIP_HOURS - index) * HOUR;
    const to = from + HOUR;
    const overlaps = (span: { from: number; to: number }) => span.from <= to && span.to > from;
    const logged = cycles.filter(({ at }) => at > from && at <= to);
    if (outages.some(overlaps)) return "outage";
    if (logged.some(({ outcome }) => outcome === "degraded")) return "degraded";
    if (pauses.some(overlaps)) return "paused";
    if (logged.length > 0) return "cycles";
    return to <= since ? "before" : "silent";
  });
}
