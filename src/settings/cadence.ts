import { MINUTE } from "../system/time.ts";
import { wallClock } from "../system/zone.ts";
import { CADENCE_DEFAULTS, type Pace, type Settings } from "./schema.ts";

export interface Delay {
  seconds: number;
  reason: string;
}

const REASONS: Record<Pace, string> = {
  hot: "hot, something just arrived",
  night: "night",
  warm: "warm, something arrived lately",
  quiet_working: "quiet, working hours",
  quiet: "quiet",
};

/** How long the loop should sleep. `arrival` is the time of the last check that found new items. */
export function cadenceDelay(settings: Settings, arrival: number | undefined, now: number): Delay {
  const pace = paceAt(settings, arrival === undefined ? Infinity : now - arrival, now);
  return { seconds: paceSeconds(settings, pace), reason: REASONS[pace] };
}

export function paceSeconds({ cadence }: Settings, pace: Pace): number {
  return Math.min(cadence[pace] ?? CADENCE_DEFAULTS[pace], cadence.cap);
}

function paceAt({ cadence, timezone }: Settings, sinceArrival: number, now: number): Pace {
  if (sinceArrival <= cadence.hot_window_minutes * MINUTE) return "hot";
  const wall = wallClock(now, timezone);
  const time = wall.toISOString().slice(11, 16);
  if (covers(cadence.night_hours, time)) return "night";
  if (sinceArrival <= cadence.warm_window_minutes * MINUTE) return "warm";
  // The part of a shift that lies after midnight belongs to the day on which the shift began.
  const weekday = (wall.getUTCDay() + (time < cadence.working_hours.start ? 6 : 0)) % 7 || 7;
  return covers(cadence.working_hours, time) && cadence.working_hours.days.includes(weekday)
    ? "quiet_working"
    : "quiet";
}

function covers({ start, end }: { start: string; end: string }, time: string): boolean {
  return start <= end ? time >= start && time < end : time >= start || time < end;
}
