import { expect, test } from "vitest";
import { duration, parseSpan, parseTime } from "../../../src/system/time.ts";

test.each(["2026-03-01T09:30:00Z", "2026-03-01 10:30+01:00", "2026-03-01T04:00:00.000-0530"])("%s is read", (text) => {
  expect(parseTime(text)).toBe(Date.UTC(2026, 2, 1, 9, 30));
});

test.each(["2026-03-01T09:30:00", "2026-02-30T09:30:00Z", "2026-13-01T09:30Z", "1772357400"])("%s is not", (text) => {
  expect(parseTime(text)).toBeUndefined();
});

test("a span is a positive whole number and a unit", () => {
  expect(["90s", "5min", "2hr", "1d"].map(parseSpan)).toEqual([90_000, 300_000, 7_200_000, 86_400_000]);
  expect(["0s", "1.5h", "5", "-1m", "1w"].filter((text) => parseSpan(text) !== undefined)).toEqual([]);
});

test("durations read naturally", () => {
  const spans = [-1, 45, 3590, 11_100, 187_200].map((seconds) => duration(seconds * 1000));
  expect(spans).toEqual(["0 s", "45 s", "1 h", "3 h 5 min", "2 d 4 h"]);
});
