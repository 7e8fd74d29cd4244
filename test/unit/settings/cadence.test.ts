import { expect, test } from "vitest";
import { cadenceDelay } from "../../../src/settings/cadence.ts";
import { settingsSchema } from "../../../src/settings/schema.ts";
import { MINUTE } from "../../../src/system/time.ts";
import { BASE_SETTINGS } from "../../support/bot.ts";

function delay(changes, time, minutesSinceArrival = Infinity) {
  const now = Date.parse(time);
  const settings = settingsSchema.parse({ ...BASE_SETTINGS, ...changes });
  const { seconds, reason } = cadenceDelay(settings, now - minutesSinceArrival * MINUTE, now);
  return `${seconds} ${reason}`;
}

test.each([
  ["2026-03-04T23:00Z", 5, "180 hot, something just arrived"],
  ["2026-03-04T23:00Z", 30, "2700 night"],
  ["2026-03-04T12:00Z", 30, "600 warm, something arrived lately"],
  ["2026-03-04T09:00Z", 90, "600 quiet, working hours"],
  ["2026-03-04T17:00Z", 90, "1800 quiet"],
  ["2026-03-07T12:00Z", 90, "1800 quiet"],
])("at %s, %i min after an arrival: %s", (time, since, expected) => {
  expect(delay({}, time, since)).toBe(expected);
});

test.each([
  ["Europe/Berlin", "2026-03-28T05:59Z", "2026-03-28T06:00Z"],
  ["Europe/Berlin", "2026-03-29T04:59Z", "2026-03-29T05:00Z"],
  ["Europe/Berlin", "2026-10-25T05:59Z", "2026-10-25T06:00Z"],
  ["America/New_York", "2026-03-08T10:59Z", "2026-03-08T11:00Z"],
  ["Australia/Lord_Howe", "2026-04-04T20:29Z", "2026-04-04T20:30Z"],
])("night in %s ends at 07:00 on the wall, after %s", (timezone, before, after) => {
  expect([delay({ timezone }, before), delay({ timezone }, after)]).toEqual(["2700 night", "1800 quiet"]);
});

test("a shift past midnight belongs to the day on which it began", () => {
  const cadence = {
    working_hours: { days: [7], start: "20:00", end: "04:00" },
    night_hours: { start: "10:00", end: "11:00" },
  };
  expect(delay({ cadence }, "2026-03-09T03:00Z")).toBe("600 quiet, working hours");
  expect(delay({ cadence }, "2026-03-08T03:00Z")).toBe("1800 quiet");
});

test("a default is clamped to the cap", () => {
  expect(delay({ cadence: { cap: 900 } }, "2026-03-04T23:00Z")).toBe("900 night");
});
