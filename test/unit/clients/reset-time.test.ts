import { expect, test, vi } from "vitest";
import { resetTime } from "../../../src/clients/reset-time.ts";

const now = Date.parse("2026-03-28T12:00:00Z");

test("a date in January, read in December, is next year's", () => {
  expect(resetTime("resets Jan 2, 5pm (UTC)", Date.parse("2026-12-30"))).toBe(Date.parse("2027-01-02T17:00:00Z"));
});

test.each([
  ["You've hit your limit · resets 10am (Asia/Manila)", "2026-03-29T02:00:00Z"],
  ["5-hour limit reached · resets 3pm (Europe/Stockholm)", "2026-03-28T14:00:00Z"],
  // Summer time begins in between.
  ["resets 9:30am (Europe/Stockholm)", "2026-03-29T07:30:00Z"],
  ["Weekly limit reached · resets Apr 2, 12am (UTC)", "2026-04-02T00:00:00Z"],
  ["Claude AI usage limit reached|1774710000", "2026-03-28T15:00:00Z"],
  ["You’ve hit your usage limit. Try again at 11:58 AM.", "2026-03-28T15:58:00Z"],
  ["Try again at Mar 30th, 2026 1:05 PM.", "2026-03-30T17:05:00Z"],
  ["try again in 2 hours 5 minutes", "2026-03-28T14:05:00Z"],
  ["You've hit your weekly limit · resets Mon 12:00am", "2026-03-30T04:00:00Z"],
  ["resets Saturday at 9am (UTC)", "2026-04-04T09:00:00Z"],
  ["resets tomorrow at 3pm (UTC)", "2026-03-29T15:00:00Z"],
  ["resets Mar 31 at 5:36\u202fpm (America/Argentina/Buenos_Aires)", "2026-03-31T20:36:00Z"],
  ["resets Apr 3, 2026, 17:05 (Etc/GMT+5)", "2026-04-03T22:05:00Z"],
  ["resets 17:35 (UTC)", "2026-03-28T17:35:00Z"],
  ["You've hit your monthly spend limit · resets Apr 20", "2026-04-20T04:00:00Z"],
  ["Wait for the limit to reset · your session limit resets 3pm (UTC)", "2026-03-28T15:00:00Z"],
  ["You will regain access on 2026-04-01 at 00:00 UTC.", "2026-04-01T00:00:00Z"],
  ["Try again in 4 days, 2 hours and 1 minute.", "2026-04-01T14:01:00Z"],
  ["resets in 2h30m", "2026-03-28T14:30:00Z"],
  ["Please try again in 1.5s.", "2026-03-28T12:00:01.500Z"],
  ["Please try again in 20ms.", "2026-03-28T12:00:00.020Z"],
  ["resets Mar 20, 5pm (UTC)", undefined],
  ["Try again later.", undefined],
  ["resets 12pm (UTC)", undefined],
  ["limit reached|1753088400", undefined],
  ["API Error: Request rejected (429)", undefined],
])("%s", (message, expected) => {
  vi.stubEnv("TZ", "America/New_York");
  const time = resetTime(message, now);
  vi.unstubAllEnvs();
  expect(time).toBe(expected && Date.parse(expected));
});
