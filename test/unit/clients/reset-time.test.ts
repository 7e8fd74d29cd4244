import { expect, test, vi } from "vitest";
import { resetTime } from "../../../src/clients/reset-time.ts";

const now = Date.parse("2026-03-28T12:00:00Z");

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
  ["resets 12pm (UTC)", undefined],
  ["limit reached|1753088400", undefined],
  ["API Error: Request rejected (429)", undefined],
])("%s", (message, expected) => {
  vi.stubEnv("TZ", "America/New_York");
  const time = resetTime(message, now);
  vi.unstubAllEnvs();
  expect(time).toBe(expected && Date.parse(expected));
});
