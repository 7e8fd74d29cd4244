import { existsSync } from "node:fs";
import { MINUTE } from "./time.ts";

export function isTimeZone(zone: string): boolean {
  return zone === "UTC" || isListed(zone) || canonical(zone) !== undefined;
}

/** A date whose UTC fields read as the clock on a wall in `zone`. */
export function wallClock(time: number, zone: string): Date {
  return new Date(time + offsetAt(time, zone));
}

/** A time for people: `2026-03-29 14:05 Europe/Berlin`. */
export function localTime(time: number, zone: string): string {
  return `${wallClock(time, zone).toISOString().slice(0, 16).replace("T", " ")} ${zone}`;
}

// Intl.DateTimeFormat costs more than half of Node's own start-up on first use. Setting TZ reaches the same zone data
// for almost nothing, but accepts any text, so it is used only for names that the host lists.
function offsetAt(time: number, zone: string): number {
  if (zone === "UTC") return 0;
  const original = process.env.TZ;
  process.env.TZ = isListed(zone) ? zone : (canonical(zone) ?? "UTC");
  const offset = -new Date(time).getTimezoneOffset() * MINUTE;
  if (original === undefined) delete process.env.TZ;
  else process.env.TZ = original;
  return offset;
}

function isListed(zone: string): boolean {
  return /^[A-Z][a-z]+\/(?!Argentina$|Indiana$|Kentucky$|North_Dakota$)[\w-]+$/.test(zone)
    ? existsSync(`/usr/share/zoneinfo/${zone}`)
    : false;
}

function canonical(zone: string): string | undefined {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone;
    return /^[+-]/.test(name) ? undefined : name;
  } catch {
    return undefined;
  }
}
