import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const opened = (at) => ({
  at: minute(at),
  outcome: "outage",
  kind: "refused",
  started: minute(at),
  ended: null,
  note: "",
});
const closed = (at, ended) => ({ at: minute(ended), outcome: "outage-end", started: minute(at), ended: minute(ended) });

test("record, end and list", async () => {
  const bot = clockedBot({ timezone: "Asia/Tokyo" });
  await bot.call("outage record plan-limit --note weekly");
  expect((await bot.call("outage list")).text).toBe("2026-03-04 19:00 Asia/Tokyo  plan-limit  open  weekly");
  bot.at(30);
  expect((await bot.call("outage end")).text).toBe("ended · plan-limit · 30 min");
  expect(bot.jsonl("logs/outages.jsonl")).toEqual([
    { ...opened(0), kind: "plan-limit", note: "weekly" },
    closed(0, 30),
  ]);
  expect((await bot.call("outage end")).code).toBe(1);
  expect(bot.git("rev-list", "--count", "HEAD")).toBe("1");
});

test("a bad kind or time is bad usage", async () => {
  const bot = clockedBot();
  for (const [words, error] of [
    ["stoped", 'Did you mean "stopped"?'],
    ["stopped --started 2026-03-04T09:00", "a time with its zone"],
    [`stopped --started ${minute(60)}`, "in the future"],
    [`stopped --ended ${minute(-5)}`, "before the start"],
  ]) {
    expect(await bot.call(`outage record ${words}`)).toMatchObject({ code: 2, text: expect.stringContaining(error) });
  }
  expect(bot.exists("logs")).toBe(false);
});

test("begin records a silence past watchdog_minutes, once, from the promised wake", async () => {
  const bot = clockedBot();
  for (const minutes of [0, 60, 121, 122]) {
    bot.at(minutes);
    await bot.begin();
  }
  expect(await bot.outages()).toMatchObject([{ kind: "stopped", started: minute(70), ended: minute(121) }]);
});

test("an abandoned lock and a long silence are one stop, and the next failure is another", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  for (const minutes of [0, 200, 205]) {
    bot.at(minutes);
    await bot.begin();
  }
  expect(await bot.outages()).toMatchObject([
    { kind: "failed-turn", started: minute(0), ended: minute(200) },
    { kind: "failed-turn", started: minute(200), ended: minute(205) },
  ]);
});

test("a stop already on record is not recorded again, and ends only when a cycle does", async () => {
  const bot = clockedBot();
  await bot.begin();
  await bot.call("outage record stopped");
  bot.at(200);
  bot.feed({ key: "a" });
  await bot.begin();
  expect(await bot.outages()).toMatchObject([{ ended: null }]);
  bot.at(205);
  await bot.end();
  expect(await bot.outages()).toMatchObject([{ started: minute(0), ended: minute(205) }]);
  expect(bot.git("status", "--porcelain", "logs")).toBe("");
});

test("an old bot's records in cycle.jsonl are listed, and a quiet cycle ends the open one", async () => {
  const bot = clockedBot();
  bot.write("logs/cycle.jsonl", `${jsonl(opened(-50), closed(-50, -40), opened(-20))}{"at":"torn`);
  await bot.begin();
  expect((await bot.outages()).map(({ ended }) => ended)).toEqual([minute(-40), minute(0)]);
});

test("an outage that an old bot wrote to both files is one outage", async () => {
  const bot = clockedBot();
  bot.write("logs/cycle.jsonl", jsonl(opened(-50)));
  bot.write("logs/outages.jsonl", jsonl(opened(-50), closed(-50, -40)));
  expect(await bot.outages()).toMatchObject([{ started: minute(-50), ended: minute(-40) }]);
});
