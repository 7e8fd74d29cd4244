import { expect, test } from "vitest";
import { MINUTE } from "../../../src/system/time.ts";
import { isTimeZone, wallClock } from "../../../src/system/zone.ts";

function disagreements(timeZone, times) {
  const format = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
  const ours = (time) => wallClock(time, timeZone).toISOString().slice(0, 16).replace("T", " ");
  return times.filter((time) => ours(time) !== format.format(time)).map((time) => `${timeZone} ${ours(time)}`);
}

test("every zone, and the aliases, agree with Intl in winter and summer", () => {
  const aliases = ["UTC", "Etc/GMT+5", "US/Pacific", "Asia/Kolkata", "Europe/Kyiv", "europe/berlin", "CET", "EST5EDT"];
  const zones = [...Intl.supportedValuesOf("timeZone"), ...aliases];
  const times = [Date.parse("2026-01-15T12:00Z"), Date.parse("2026-07-15T12:00Z")];
  expect(zones.filter((zone) => !isTimeZone(zone))).toEqual([]);
  expect(zones.flatMap((zone) => disagreements(zone, times))).toEqual([]);
});

test.each([
  ["Europe/Berlin", "2026-03-29T01:00Z"],
  ["Europe/Dublin", "2026-10-25T01:00Z"],
  ["America/New_York", "2026-11-01T06:00Z"],
  ["Australia/Lord_Howe", "2026-10-03T15:30Z"],
])("%s agrees with Intl through the change at %s", (zone, change) => {
  const times = [-61, -60, -1, 0, 1, 59, 60].map((minutes) => Date.parse(change) + minutes * MINUTE);
  expect(disagreements(zone, times)).toEqual([]);
});

test.each(["", "Europe", "America/Argentina", "Europe/../UTC", "Europe/Atlantis"])("%j is not a zone", (name) => {
  expect(isTimeZone(name)).toBe(false);
});
