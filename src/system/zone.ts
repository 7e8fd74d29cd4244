import { DAY, HOUR, MINUTE } from "./time.ts";

export function isTimeZone(zone: string): boolean {
  try {
    offsetAt(0, zone);
  } catch {
    return false;
  }
  // Newer versions of Node also take an offset such as +02:00.
  return !/^[+-]/.test(zone);
}

/** A date whose UTC fields read as the clock on a wall in `zone`. */
export function wallClock(time: number, zone: string): Date {
  return new Date(time + offsetAt(time, zone));
}

/** A time for people: `2026-03-29 14:05 Europe/Berlin`. */
export function localTime(time: number, zone: string): string {
  return `${wallClock(time, zone).toISOString().slice(0, 16).replace("T", " ")} ${zone}`;
}

/** The zone's offsets from UTC a day before and a day after `time`. They differ near a daylight-saving change. */
export function offsetsNear(time: number, zone: string): [before: number, after: number] {
  return [offsetAt(time - DAY, zone), offsetAt(time + DAY, zone)];
}

/**
 * When the clock on a wall in `zone` reads as `wall` does in UTC: twice in a repeated hour. For a reading that the
 * clock skips, it is the time at which it would have come without the change.
 */
export function timesOnWall(wall: number, zone: string): number[] {
  const [before, after] = offsetsNear(wall, zone);
  if (before === after) return [wall - before];
  const times = [wall - before, wall - after].filter((time) => time + offsetAt(time, zone) === wall);
  return times.length > 0 ? times : [wall - before];
}

export function nextMidnight(time: number, zone: string): number {
  return whenClockShows((Math.floor(wallClock(time, zone).getTime() / DAY) + 1) * DAY, zone);
}

/** Every zone's offset is a multiple of this. */
const STEP = 15 * MINUTE;

/** When the clock first reads `wall` or later. It is searched for, since some zones skip or repeat midnight itself. */
export function whenClockShows(wall: number, zone: string): number {
  let [before, after] = [wall - 16 * HOUR, wall + 16 * HOUR];
  while (after - before > STEP) {
    const middle = (before + after) / 2;
    if (wallClock(middle, zone).getTime() >= wall) after = middle;
    else before = middle;
  }
  return after;
}

function offsetAt(time: number, timeZone: string): number {
  if (timeZone === "UTC") return 0;
  const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
