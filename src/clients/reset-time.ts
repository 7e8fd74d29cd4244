import { DAY, HOUR, MINUTE, SECOND } from "../system/time.ts";
import { isTimeZone, wallClock } from "../system/zone.ts";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK =
  /(?:resets?|try again)(?: at| on)? (?:(?<month>[a-z]{3})[a-z]* (?<day>\d{1,2})(?:st|nd|rd|th)?,?(?: \d{4})?,?(?: at)? )?(?<hour>\d{1,2})(?::(?<minute>\d\d))?\s?(?<half>[ap]m)?\b(?: \((?<zone>[\w/+-]+)\))?/i;

/** When a usage limit says that it lifts. The wording keeps changing and can be wrong, so this is only a hint. */
export function resetTime(message: string, now: number): number | undefined {
  const time = byEpoch(message) ?? bySpan(message, now) ?? byClock(message, now);
  return time !== undefined && time > now && time < now + 8 * DAY ? time : undefined;
}

function byEpoch(message: string): number | undefined {
  const seconds = /\|(\d{10})\b/.exec(message)?.[1];
  return seconds ? Number(seconds) * SECOND : undefined;
}

function bySpan(message: string, now: number): number | undefined {
  const span = /(?:resets?|try again) in ((?:\d+ ?[dhms][a-z]*[ ,]*)+)/i.exec(message)?.[1];
  if (!span) return undefined;
  const sizes: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
  const parts = [...span.toLowerCase().matchAll(/(\d+) ?([dhms])/g)];
  return parts.reduce((time, [, amount, unit = ""]) => time + Number(amount) * (sizes[unit] ?? 0), now);
}

function byClock(message: string, now: number): number | undefined {
  const { month, day, hour, minute, half, zone: named } = CLOCK.exec(message)?.groups ?? {};
  if (!hour || (!half && !minute)) return undefined;
  // With no zone named, the client means the host's.
  const zone = named && isTimeZone(named) ? named : new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const wall = wallClock(now, zone);
  const today = wall.getTime();
  wall.setUTCHours(
    half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour),
    Number(minute ?? 0),
    0,
    0,
  );
  if (month) wall.setUTCMonth(MONTHS.indexOf(month.toLowerCase()), Number(day));
  // A time that passed within the hour is late, and does not mean tomorrow.
  if (wall.getTime() < today - HOUR) {
    if (month) wall.setUTCFullYear(wall.getUTCFullYear() + 1);
    else wall.setUTCDate(wall.getUTCDate() + 1);
  }
  const guess = now + wall.getTime() - today;
  // The offset may change between now and then.
  return guess + wall.getTime() - wallClock(guess, zone).getTime();
}
