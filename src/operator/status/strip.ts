import { HOUR } from "../../system/time.ts";
import type { History } from "../report/history.ts";

/** The gravest thing in an hour. `before` is before the bot existed. */
export type Hour = "outage" | "degraded" | "paused" | "cycles" | "asleep" | "silent" | "before";

export const STRIP_HOURS = 48;

/** The hours up to `now`, oldest first. */
export function stripOf({ cycles, checks, outages, pauses, since }: History, now: number): Hour[] {
  return Array.from({ length: STRIP_HOURS }, (_, index) => {
    const from = now - (STRIP_HOURS - index) * HOUR;
    const to = from + HOUR;
    const overlaps = (span: { from: number; to: number }) => span.from <= to && span.to > from;
    const within = ({ at }: { at: number }) => at > from && at <= to;
    const [logged, checked] = [cycles.filter(within), checks.filter(within)];
    if (outages.some(overlaps)) return "outage";
    if ([...logged, ...checked].some(({ outcome }) => outcome === "degraded")) return "degraded";
    if (pauses.some(overlaps)) return "paused";
    if (logged.length > 0) return "cycles";
    if (checked.length > 0) return "asleep";
    return to <= since ? "before" : "silent";
  });
}
