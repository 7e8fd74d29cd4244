import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

test("an unfinished item comes back with a warning, though its source has forgotten it, until a cycle ends", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a", text: "deploy" });
  expect((await bot.begin()).text).not.toContain("redelivered");
  bot.feed();
  const again = await bot.begin();
  expect(again.code).toBe(10);
  expect(again.text).toMatch(/^redelivered: .*partly done\n {2}\| text: deploy$/m);
  await bot.end();
  expect((await bot.begin()).code).toBe(0);
});

test("after three unfinished cycles an item is parked, until it is retried", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  const codes: number[] = [];
  for (const _ of [1, 2, 3, 4]) codes.push((await bot.begin()).code);
  expect(codes).toEqual([10, 10, 10, 0]);
  expect((await bot.call("items list")).text).toBe("parked  a  3 attempts");
  await bot.call("items retry a");
  expect((await bot.begin()).json.items).toMatchObject([{ key: "a", redelivered: true }]);
});

test("a bare check opens items and never repeats them", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  expect((await bot.call("check")).code).toBe(10);
  expect((await bot.call("check")).code).toBe(0);
  expect((await bot.begin()).json.items).toMatchObject([{ key: "a", redelivered: true }]);
  bot.feed({ key: "b" });
  expect((await bot.call("check")).json.items).toMatchObject([{ key: "b" }]);
  await bot.end();
  expect(await bot.items()).toEqual([]);
});

test("a cycle that never showed an item does not close it", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  await bot.begin();
  bot.script("cycle.d/begin/10-sync", "exit 1");
  await bot.begin();
  expect((await bot.end()).code).toBe(0);
  expect(await bot.items()).toEqual(["open a"]);
});

test("a later version of an open item does not push the earlier one out", async () => {
  const bot = clockedBot();
  bot.feed({ key: "thread", keys: ["m1"], text: "first" });
  await bot.begin();
  bot.feed({ key: "thread", keys: ["m2"], text: "second" });
  const { text, json } = await bot.begin();
  expect(json.items).toMatchObject([
    { key: "thread", text: "first", redelivered: true },
    { key: "m2", text: "second", redelivered: false },
  ]);
  expect(text).toContain("key m2 · input 10-chat\n  | key: thread");
});

test("an item whose keys a crash left unrecorded is opened once", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a", keys: ["a1"] });
  await bot.call("check");
  bot.write("logs/intake/seen", "");
  expect((await bot.begin()).json.items).toMatchObject([{ key: "a" }]);
});

test("done and drop remove items, and one unknown key changes nothing", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" }, { key: "b" }, { key: "c" });
  await bot.begin();
  expect(await bot.call("items done a nope")).toMatchObject({ code: 1, text: expect.stringContaining('"nope"') });
  expect((await bot.call("items done a")).text).toBe("1 item done");
  expect((await bot.call("items drop b")).text).toBe("1 item dropped");
  expect(await bot.items()).toEqual(["open c"]);
});
