import { HOUR, MINUTE } from "./time.ts";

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

function offsetAt(time: number, timeZone: string): number {
  if (timeZone === "UTC") return 0;
  const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
