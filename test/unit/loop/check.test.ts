import { expect, test } from "vitest";
import { clockedBot, LOCK, minute } from "../../support/clocked-bot.ts";

test("a bare check commits unless told not to, takes no lock and prints no next wake", async () => {
  const bot = clockedBot();
  const text = `nothing new · 1 input · watermark ${minute(0)}`;
  expect(await bot.call("check --no-commit")).toMatchObject({ code: 0, text });
  expect(bot.git("rev-list", "--count", "HEAD")).toBe("1");
  await bot.call("check");
  expect(bot.git("rev-list", "--count", "HEAD")).toBe("2");
  expect(bot.exists(LOCK)).toBe(false);
});

test("--peek shows what is new and records nothing", async () => {
  const bot = clockedBot();
  expect((await bot.call("check --peek")).text).toBe("nothing new · 1 input · watermark none");
  bot.feed({ key: "a" });
  for (const _ of [1, 2]) expect(await bot.call("check --peek")).toMatchObject({ code: 10, json: { new: 1 } });
  expect(bot.exists("logs")).toBe(false);
  expect(await bot.items()).toEqual([]);
});

test("seen keys are dropped, any unseen key makes an item new, and report: false only records", async () => {
  const bot = clockedBot();
  bot.write("logs/intake/seen", "a\nb\r\nc");
  bot.feed({ key: "a" }, { key: "b", keys: ["c"] }, { key: "c", keys: ["c2"] }, { key: "d", report: false });
  bot.script("heartbeat.d/20-again", "cat ../feed");
  expect((await bot.call("check --json")).json.items.map(({ key }) => key)).toEqual(["c"]);
  expect(bot.read("logs/intake/seen")).toBe("a\nb\r\nc\nc2\nd\n");
});

test("a failed commit degrades the check, which is logged once and holds the watermark", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.at(10);
  bot.write(".git/refs/heads/main.lock", "");
  expect(await bot.begin()).toMatchObject({ code: 20, json: { failed: [{ input: "commit" }] } });
  expect(bot.log().map(({ outcome }) => outcome)).toEqual(["nothing-new", "degraded"]);
  expect(bot.watermark()).toBe(minute(0));
  expect(bot.exists(".git/index.lock")).toBe(false);
});
