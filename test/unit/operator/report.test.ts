import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lastDays } from "../../../src/operator/report/days.ts";
import { percent } from "../../../src/operator/report/words.ts";
import { HOUR, stamp } from "../../../src/system/time.ts";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

// Minute 0 is 10:00 UTC, so the day began at minute -600.
const MIDNIGHT = -600;

/** A quiet cycle every 10 minutes, both ends included. */
const cycling = (from, to) =>
  Array.from({ length: (to - from) / 10 + 1 }, (_, i) => from + i * 10).map((at) => ({
    at: minute(at),
    outcome: "nothing-new",
    due: minute(at + 10),
  }));

const outage = (kind, started, ended, note = "") => ({
  outcome: "outage",
  kind,
  started: minute(started),
  ended: ended === null ? null : minute(ended),
  note,
});

function botWith(cycles: object[], outages: object[] = [], settings = {}) {
  const bot = clockedBot(settings);
  const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  bot.write("logs/cycle.jsonl", lines(cycles));
  bot.write("logs/outages.jsonl", lines(outages));
  return { ...bot, report: async (days = 1) => (await bot.call(`report --days ${days}`)).json };
}

test("outages are clipped to the period, and time that they share counts once", async () => {
  const bot = botWith(cycling(-2000, 0), [
    outage("stopped", -1500, -1400),
    outage("stopped", MIDNIGHT - 100, MIDNIGHT + 20),
    outage("failed-turn", -300, -270),
    outage("plan-limit", -290, -200),
  ]);
  expect(await bot.report()).toMatchObject({
    availability: 0.8,
    down_seconds: 120 * 60,
    cycles: 61,
    causes: [
      { kind: "plan-limit", outages: 1, down_seconds: 70 * 60 },
      { kind: "failed-turn", outages: 1, down_seconds: 30 * 60 },
      { kind: "stopped", outages: 1, down_seconds: 20 * 60 },
    ],
    recovery: { count: 2, median_seconds: 110 * 60, longest_seconds: 120 * 60 },
  });
});

test("time before the bot existed is left out, and a bot that never ran has no availability", async () => {
  expect(await botWith([]).report(7)).toMatchObject({ availability: null, up_seconds: 0, outages: [] });
  const young = await botWith(cycling(-100, 0), [outage("stopped", -50, -25)]).report(2);
  expect(young).toMatchObject({ availability: 0.75, since: minute(-100) });
  expect(young.days.map((day) => day.availability)).toEqual([null, 0.75]);
});

test("a silence that nobody recorded is an outage from the promised wake, past or present", async () => {
  const bot = botWith([...cycling(-700, -400), ...cycling(-200, -60)]);
  const past = { kind: "unrecorded", started: minute(-390), ended: minute(-200) };
  expect((await bot.report()).outages).toMatchObject([past]);
  bot.at(1);
  expect((await bot.report()).outages).toMatchObject([past, { started: minute(-50), ended: null }]);
  expect((await bot.call("report")).text).toContain("Down now, for 51 min");
  bot.at(5 * 24 * 60);
  expect(await bot.report()).toMatchObject({ availability: 0, recovery: null });
});

test("a bot that was installed and never ran is down", async () => {
  const bot = botWith([]);
  bot.write(".git/opsbot/installation.json", JSON.stringify({ at: Date.parse(minute(-90)), environment: {} }));
  expect(await bot.report()).toMatchObject({ availability: 0, down_seconds: 90 * 60 });
});

test("a recorded outage explains its silence, and ends at the next cycle even if its end was never written", async () => {
  const bot = botWith([...cycling(-700, -400), ...cycling(-200, 0)], [outage("stopped", -380, null)]);
  expect((await bot.report()).outages).toMatchObject([{ kind: "stopped", ended: minute(-200) }]);
});

test("a long cycle that finished, a torn line and a line from a wrong clock are no outage", async () => {
  const long = [
    { at: minute(-300), outcome: "new" },
    { at: minute(-100), outcome: "finished" },
  ];
  const bot = botWith([...cycling(-700, -310), ...long, ...cycling(-90_000, -90_000), ...cycling(-90, 0)]);
  bot.write("logs/cycle.jsonl", `${bot.read("logs/cycle.jsonl")}{"at":"20`);
  expect(await bot.report()).toMatchObject({ availability: 1, up_seconds: 600 * 60 });
});

test("every pause is left out: resumed, replaced, run out or in force", async () => {
  const bot = botWith(cycling(-700, 0), [outage("stopped", 10, null)]);
  const steps = [
    [20, "pause"],
    [200, "resume"],
    [210, "pause --for 5h"],
    [220, "pause --for 100m"],
    [330, "pause"],
  ];
  for (const [at, command] of steps) {
    bot.at(at);
    expect((await bot.call(command)).code).toBe(0);
  }
  bot.at(500);
  const report = await bot.report();
  expect(report.pauses.map(({ ended }) => ended)).toEqual([minute(200), minute(220), minute(320), null]);
  expect(report).toMatchObject({ paused_seconds: 460 * 60, down_seconds: 10 * 60, up_seconds: 630 * 60 });
  expect(report.recovery).toBeNull();
});

test.each([
  ["Europe/Berlin", "2026-03-29", "2026-03-28T23:00:00Z", 23],
  ["Europe/Berlin", "2026-10-25", "2026-10-24T22:00:00Z", 25],
  ["America/Santiago", "2024-09-08", "2024-09-08T04:00:00Z", 23],
  ["America/Havana", "2024-11-03", "2024-11-03T04:00:00Z", 25],
  ["Australia/Lord_Howe", "2026-10-04", "2026-10-03T13:30:00Z", 23.5],
  ["Asia/Kathmandu", "2026-01-01", "2025-12-31T18:15:00Z", 24],
  ["Pacific/Kiritimati", "2026-01-01", "2025-12-31T10:00:00Z", 24],
])("in %s, %s begins at %s and has %d hours", (zone, date, start, hours) => {
  const [before, day, after] = lastDays(3, Date.parse(start) + 30 * HOUR, zone);
  expect([day.date, stamp(day.from), (day.to - day.from) / HOUR]).toEqual([date, start, hours]);
  expect([before.to, after.from]).toEqual([day.from, day.to]);
});

test("an outage across local midnight is shared between its days", async () => {
  const bot = botWith(cycling(-1500, 0), [outage("stopped", -330, -290)], { timezone: "America/New_York" });
  expect((await bot.report(2)).days).toMatchObject([
    { date: "2026-03-03", down_seconds: 30 * 60 },
    { date: "2026-03-04", down_seconds: 10 * 60 },
  ]);
});

test("availability is never rounded up", () => {
  expect([1, 0.999_999, 0.57, 0, null].map(percent)).toEqual(["100%", "99.99%", "57.00%", "0.00%", "–"]);
});

test("logged text stays text, in a page that loads nothing and in the terminal", async () => {
  const bot = botWith(cycling(-700, 0), [outage('"><img src=x>', -61, -60, "<script>a && b</script>\x1b[2J\nnext")]);
  await bot.call(["pause", "--reason", "</style><img src=y>"]);
  expect((await bot.call(["report", "--html", bot.path("page.html")])).code).toBe(0);
  const page = readFileSync(bot.path("page.html"), "utf8");
  expect(page).toContain("&#60;script&#62;a &#38;&#38; b&#60;/script&#62; next");
  expect(page).toContain("&#60;/style&#62;&#60;img src=y&#62;");
  expect(page).not.toMatch(/<(script|img|link)|url\(|@import|href="[^#]/);

  const { text } = await bot.call("report --days 1");
  expect(text).toContain("<script>a && b</script> next");
  expect(text).toContain(`Wed 04 Mar  ${"─".repeat(17)}█──${" ".repeat(28)}  99.83%`);
});

test("a bad number of days, or a page that cannot be written, is refused by name", async () => {
  const bot = botWith([]);
  for (const days of ["0", "1.5", "week", "1001"]) {
    expect(await bot.call(`report --days ${days}`)).toEqual({ code: 2, text: expect.stringContaining("1 to 1000") });
  }
  const path = bot.path("missing/page.html");
  expect(await bot.call(["report", "--html", path])).toEqual({ code: 2, text: expect.stringContaining(path) });
});
