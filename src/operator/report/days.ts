import { DAY } from "../../system/time.ts";
import { wallClock, whenClockShows } from "../../system/zone.ts";
import type { Span } from "./spans.ts";

export interface CalendarDay extends Span {
  /** `YYYY-MM-DD`. */
  date: string;
}

/** The last `count` days of the calendar in `zone`, oldest first, with the whole of today. */
export function lastDays(count: number, now: number, zone: string): CalendarDay[] {
  const today = Math.floor(wallClock(now, zone).getTime() / DAY) * DAY;
  return Array.from({ length: count }, (_, index) => {
    const midnight = today - (count - 1 - index) * DAY;
    const date = new Date(midnight).toISOString().slice(0, 10);
    return { date, from: whenClockShows(midnight, zone), to: whenClockShows(midnight + DAY, zone) };
  });
}
