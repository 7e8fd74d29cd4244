import { DAY, HOUR, MINUTE } from "../../system/time.ts";
import { wallClock } from "../../system/zone.ts";
import type { Span } from "./spans.ts";

export interface CalendarDay extends Span {
  /** `YYYY-MM-DD`. */
  date: string;
}

/** Every zone's offset is a multiple of this. */
const STEP = 15 * MINUTE;

/** The last `count` days of the calendar in `zone`, oldest first, with the whole of today. */
export function lastDays(count: number, now: number, zone: string): CalendarDay[] {
  const today = Math.floor(wallClock(now, zone).getTime() / DAY) * DAY;
  return Array.from({ length: count }, (_, index) => {
    const midnight = today - (count - 1 - index) * DAY;
    const date = new Date(midnight).toISOString().slice(0, 10);
    return { date, from: whenClockShows(midnight, zone), to: whenClockShows(midnight + DAY, zone) };
  });
}

/** When the clock first reads `wall` or later. It is searched for, since some zones skip or repeat midnight itself. */
function whenClockShows(wall: number, zone: string): number {
  let [before, after] = [wall - 16 * HOUR, wall + 16 * HOUR];
  while (after - before > STEP) {
    const middle = (before + after) / 2;
    if (wallClock(middle, zone).getTime() >= wall) after = middle;
    else before = middle;
  }
  return after;
}
