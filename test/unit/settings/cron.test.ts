import { expect, test } from "vitest";
import { cronFault, latestOccurrence, occurrencesOf } from "../../../src/settings/cron.ts";
import { MINUTE } from "../../../src/system/time.ts";

// At these times Berlin goes from 02:00 to 03:00 and back, Santiago from 00:00 to 01:00, and Lord Howe to 02:30.
const SPRING = ["Europe/Berlin", "2026-03-29T01:00Z"];
const AUTUMN = ["Europe/Berlin", "2026-10-25T01:00Z"];
const MIDNIGHT = ["America/Santiago", "2026-09-06T04:00Z"];
const HALF_HOUR = ["Australia/Lord_Howe", "2026-10-03T15:30Z"];

test.for([
  ["30 2 * * *", SPRING, [30]],
  ["30 2 * * *", AUTUMN, [-30]],
  ["0,30 2 * * *", SPRING, [0, 30]],
  ["0,30 2 * * *", AUTUMN, [-60, -30]],
  ["0 2,14 * * *", SPRING, [0]],
  ["0 2,14 * * *", AUTUMN, [-60]],
  ["0 2,3 * * *", SPRING, [0]],
  ["*/30 * * * *", SPRING, [-90, -60, -30, 0, 30, 60, 90]],
  ["*/30 * * * *", AUTUMN, [-90, -60, -30, 0, 30, 60, 90]],
  ["@hourly", AUTUMN, [-60, 0, 60]],
  ["@daily", MIDNIGHT, [0]],
  ["15,40 2 * * *", HALF_HOUR, [10, 15]],
])("%s at the change in %s comes at %j minutes from it, whenever it is asked", async ([cron, [zone, at], minutes]) => {
  const nextAfter = await occurrencesOf(cron, zone);
  const change = Date.parse(at);
  for (const from of [-100, -90, -60, -45, -30, -1, 0, 10, 20, 30, 60]) {
    const next = (nextAfter(change + from * MINUTE) - change) / MINUTE;
    expect(next > 90 ? undefined : next).toBe(minutes.find((minute) => minute > from));
  }
});

test.for([
  ["* * * * *", "2026-07-04T10:07:59Z", "2026-07-04T10:07Z"],
  ["0 8 * * 1-5", "2026-07-05T12:00Z", "2026-07-03T06:00Z"],
  ["0 8 * * 1-5", "2026-07-03T06:00Z", "2026-07-03T06:00Z"],
])("the latest of %s by %s is %s", async ([cron, now, latest]) => {
  const nextAfter = await occurrencesOf(cron, "Europe/Berlin");
  expect(latestOccurrence(nextAfter, nextAfter(0), Date.parse(now))).toBe(Date.parse(latest));
});

test.for([
  ["0 8 * *", /five fields/],
  ["0 0 8 * * *", /five fields/],
  ["2027-01-01T00:00:00", /five fields/],
  ["61 * * * *", /minute: 61/],
  ["0 0 30 2 *", /never comes/],
  ["@reboot", /not supported/],
])("%s is refused", async ([cron, fault]) => {
  expect(await cronFault(cron)).toMatch(fault);
});
