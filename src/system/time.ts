/** Every time in the code is milliseconds since the epoch, and every duration is milliseconds. */
export type Clock = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const TIME_EXAMPLE = "2026-03-01T09:30:00Z";

/** The stored form, `YYYY-MM-DDTHH:MM:SSZ`. */
export function stamp(time: number): string {
  return `${new Date(time).toISOString().slice(0, -5)}Z`;
}

/** What is left of a time once it is stored. */
export function wholeSeconds(time: number): number {
  return Math.floor(time / SECOND) * SECOND;
}

/** Reads an ISO 8601 time, with any fraction and offset. One without a zone is ambiguous, and is not read. */
export function parseTime(text: string): number | undefined {
  const match = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:Z|UTC|GMT|([+-]\d\d):?(\d\d)?)$/i.exec(
    text.trim(),
  );
  if (!match) return undefined;
  const [, date = "", clock = "", hours, minutes = "00"] = match;
  const time = Date.parse(`${date}T${clock.replace(",", ".")}${hours ? `${hours}:${minutes}` : "Z"}`);
  // Date.parse rolls 30 February over into March.
  return Number.isNaN(time) || !new Date(date).toISOString().startsWith(date) ? undefined : time;
}

const UNITS: Record<string, number> = { s: SECOND, sec: SECOND, m: MINUTE, min: MINUTE, h: HOUR, hr: HOUR, d: DAY };

/** Reads a span such as `90s`, `5min` or `3h`: a positive whole number and a unit. */
export function parseSpan(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d{1,8})(sec|min|hr|[smhd])$/.exec(text) ?? [];
  return Number(amount) * (UNITS[unit] ?? 0) || undefined;
}

/** A duration for people: `45 s`, `12 min`, `3 h 5 min`, `2 d 4 h`. */
export function duration(span: number): string {
  const seconds = Math.max(0, Math.round(span / SECOND));
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  const pair = (large: string, rest: number, unit: string) => (rest ? `${large} ${rest} ${unit}` : large);
  return hours < 48 ? pair(`${hours} h`, minutes % 60, "min") : pair(`${Math.floor(hours / 24)} d`, hours % 24, "h");
}
