import { DAY, HOUR, MINUTE, SECOND } from "../system/time.ts";
import { isTimeZone, timesOnWall, wallClock } from "../system/zone.ts";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };

const LEAD = "(?:resets?|try again|regain access)";
const SPAN = new RegExp(String.raw`${LEAD} in ((?:[\d.]+ ?[dhms][a-z]*[ ,]*(?:and )?)+)`, "i");
const CALENDAR = new RegExp(
  [
    LEAD,
    "(?: at| on)?",
    `(?: (?<weekday>today|tomorrow|${WEEKDAYS.join("|")})[a-z]*,?)?`,
    String.raw`(?: (?<month>${MONTHS.join("|")})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?\b,?(?: (?<year>\d{4}),?)?)?`,
    String.raw`(?: (?<date>\d{4}-\d\d-\d\d),?)?`,
    String.raw`(?:(?: at)? (?<hour>\d\d?)(?=:\d\d|\s?[ap]m)(?::(?<minute>\d\d))?\s?(?<half>[ap]m)?)?`,
    String.raw`(?: ?\((?<zone>[\w/+-]+)\)| ?(?<utc>UTC))?`,
  ].join(""),
  "gi",
);

/** The longest limit is a month's. */
const FURTHEST = 32 * DAY;

/** When a usage limit says that it lifts. The wording keeps changing and can be wrong, so this is only a hint. */
export function resetTime(message: string, now: number): number | undefined {
  const time = byEpoch(message) ?? bySpan(message, now) ?? byCalendar(message, now);
  return time !== undefined && time > now && time < now + FURTHEST ? time : undefined;
}

function byEpoch(message: string): number | undefined {
  const seconds = /\|(\d{10})\b/.exec(message)?.[1];
  return seconds ? Number(seconds) * SECOND : undefined;
}

function bySpan(message: string, now: number): number | undefined {
  const span = SPAN.exec(message)?.[1];
  if (!span) return undefined;
  const parts = [...span.toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms])/g)];
  return parts.reduce((time, [, amount, unit = ""]) => time + Math.ceil(Number(amount) * (UNITS[unit] ?? 0)), now);
}

type Parts = Record<string, string | undefined>;

function byCalendar(message: string, now: number): number | undefined {
  const parts = [...message.matchAll(CALENDAR)]
    .map(({ groups }): Parts => groups ?? {})
    .find(({ hour, month, date }) => hour ?? month ?? date);
  if (!parts) return undefined;
  const named = parts.utc ?? parts.zone;
  // With no zone named, the client means the host's.
  const zone = named && isTimeZone(named) ? named : new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const today = wallClock(now, zone);
  const readings = daysMeant(parts, today).map((day) => day + timeOfDay(parts));
  // A time that passed within the hour is late, and does not mean the next such day.
  const wall = readings.find((reading) => reading >= today.getTime() - HOUR);
  return wall === undefined ? undefined : timesOnWall(wall, zone).find((time) => time > now);
}

/** The midnights of the days that the words could mean, soonest first, as `wallClock` would give them. */
function daysMeant({ date, year, month, day, weekday }: Parts, today: Date): number[] {
  if (date) return [Date.parse(date)];
  if (month) {
    const years = year ? [Number(year)] : [today.getUTCFullYear(), today.getUTCFullYear() + 1];
    return years.map((each) => Date.UTC(each, MONTHS.indexOf(month.toLowerCase()), Number(day)));
  }
  const inDays = (...counts: number[]) => counts.map((count) => (Math.floor(today.getTime() / DAY) + count) * DAY);
  const name = weekday?.toLowerCase();
  if (name === undefined) return inDays(0, 1);
  if (name === "today") return inDays(0);
  if (name === "tomorrow") return inDays(1);
  const ahead = (WEEKDAYS.indexOf(name) - today.getUTCDay() + 7) % 7;
  return inDays(ahead, ahead + 7);
}

function timeOfDay({ hour = "0", minute = "0", half }: Parts): number {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  return hours * HOUR + Number(minute) * MINUTE;
}
