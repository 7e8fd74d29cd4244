import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { announceOccurrences } from "../../../src/liveness/nudge/schedule.ts";
import { observeOccurrences, scheduleFindings } from "../../../src/liveness/watchdog/schedule.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { MINUTE } from "../../../src/system/time.ts";
import { clockedBot, minute, START } from "../../support/clocked-bot.ts";

const report = (cron) => ({ schedule: { report: { cron, text: "Post it.", within_minutes: 20 } } });

function scheduledBot() {
  const bot = clockedBot(report("30 * * * *"));
  const open = (minutes) => openBot(findRepo(bot.root, { now: () => START + minutes * MINUTE }));
  /** The items that a check at that time makes. */
  const check = async (minutes) => {
    bot.at(minutes);
    const before = (await bot.call("items list")).json.length;
    await bot.call("check");
    return (await bot.call("items list")).json.slice(before).map(({ item }) => item);
  };
  return { ...bot, open, check };
}

test("an occurrence makes one item, and those of a pause make one late item", async () => {
  const bot = scheduledBot();
  expect(await bot.check(0)).toEqual([]);
  expect(await bot.check(30)).toEqual([
    { key: `schedule:report:${minute(30)}`, text: "Post it.", schedule: "report", due: minute(30) },
  ]);
  await bot.call("pause");
  expect(await bot.check(100)).toEqual([]);
  bot.at(215);
  await bot.call("resume");
  expect(await bot.check(215)).toMatchObject([{ due: minute(210), late: true, missed_since: minute(90) }]);
  expect(await bot.check(216)).toEqual([]);
});

test("a changed entry and a lost state have no past, and a clock that was ahead silences nothing", async () => {
  const bot = scheduledBot();
  await bot.check(0);
  bot.configure(report("20 * * * *"));
  expect(await bot.check(40)).toEqual([]);
  rmSync(bot.path(".git/opsbot/schedule.json"));
  expect(await bot.check(6000)).toEqual([]);
  await bot.check(70);
  expect(await bot.check(80)).toMatchObject([{ due: minute(80) }]);
});

test("an occurrence asks for one wake, and is a finding from its limit until its item is closed", async () => {
  const bot = scheduledBot();
  const findings = async (minutes, pause = null) => {
    const opened = await bot.open(minutes);
    const facts = { settings: opened.settings, command: "opsbot-core", pause };
    return scheduleFindings(facts, await observeOccurrences(opened), opened.now());
  };
  expect(await announceOccurrences(await bot.open(0))).toBe(START + 30 * MINUTE);
  for (const minutes of [30, 31]) expect(await announceOccurrences(await bot.open(minutes))).toBe(START + 90 * MINUTE);
  expect(JSON.parse(bot.read(".git/opsbot/wakes.json")).asked).toBe(1);

  expect(await findings(49)).toEqual([]);
  expect(await findings(50)).toMatchObject([{ detail: expect.stringContaining("no check has made its item") }]);
  const resumedAt = START + 55 * MINUTE;
  expect(await findings(56, { until: resumedAt })).toMatchObject([{ beganAt: resumedAt, patience: 20 * MINUTE }]);
  bot.at(91);
  await bot.begin();
  expect(await findings(91)).toMatchObject([{ detail: expect.stringContaining("still open") }]);
  await bot.end();
  expect(await findings(92)).toEqual([]);
});
