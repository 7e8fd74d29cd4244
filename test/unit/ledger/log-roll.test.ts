import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

const DAY = 1440;
const line = (minutes) => ({
  at: minute(minutes),
  outcome: "nothing-new",
  inputs: {},
  new: 0,
  failed: [],
  watermark: minute(minutes),
});
const text = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Twenty days of cycles, every ten minutes, with an old bot's outage and a line from the future among the first. */
function agedBot() {
  const bot = clockedBot();
  const records = Array.from({ length: 20 * 144 }, (_, i) => line(i * 10 - 20 * DAY));
  const outage = {
    at: minute(-19 * DAY),
    outcome: "outage",
    kind: "refused",
    started: minute(-19 * DAY),
    ended: minute(30 - 19 * DAY),
  };
  records.splice(5, 0, outage, line(400 * DAY));
  bot.write("logs/cycle.jsonl", text(records));
  return { bot, records, tail: async () => (await bot.call("log tail --n 99999")).json };
}

test("a check rolls all but 48 hours into a committed archive, and readers see no seam", async () => {
  const { bot, records, tail } = agedBot();
  bot.write(".gitignore", "logs\n");
  await bot.begin();
  expect([bot.log()[0].at, bot.log().length]).toEqual([minute(-2 * DAY), 289]);
  expect(bot.git("ls-tree", "-r", "--name-only", "HEAD", "logs/archive")).toBe("logs/archive/cycle-000001.jsonl");
  expect((await tail()).slice(0, -1)).toEqual(records);
  expect(await bot.outages()).toMatchObject([{ kind: "refused" }]);
  expect((await bot.call("report --days 30")).text).toMatch(/2,?881 cycles/);
});

test("a roll that was cut short repeats no line, and is finished by the next", async () => {
  const { bot, records, tail } = agedBot();
  bot.write("logs/archive/cycle-000001.jsonl", text([line(-30 * DAY)]));
  bot.write("logs/archive/cycle-000002.jsonl", text(records.slice(0, 2000)));
  bot.write("logs/outages.jsonl", text([records[5]]));
  expect(await tail()).toHaveLength(records.length + 1);
  await bot.begin();
  expect(await bot.outages()).toHaveLength(1);
  expect([(await tail()).length, bot.exists("logs/archive/cycle-000003.jsonl")]).toEqual([records.length + 2, false]);
});
