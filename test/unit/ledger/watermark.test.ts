import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

test("a quiet check moves it, new items hold it, and cycle end pins it to the check", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.at(10);
  bot.feed({ key: "a" });
  await bot.begin();
  expect(bot.watermark()).toBe(minute(0));
  bot.at(20);
  await bot.end();
  expect(bot.watermark()).toBe(minute(10));
});

test("a degraded cycle holds it without --degraded, even after a clean check inside it", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.at(10);
  bot.feed("garbage");
  await bot.begin();
  bot.feed();
  expect((await bot.call("check")).code).toBe(0);
  expect((await bot.end()).json.degraded).toBe(true);
  expect(bot.watermark()).toBe(minute(0));
});

test("an unreadable one degrades the cycle and is left for the operator", async () => {
  const bot = clockedBot();
  bot.write("logs/intake/watermark", "yesterday");
  expect(await bot.begin()).toMatchObject({ code: 20, json: { failed: [{ input: "watermark" }] } });
  await bot.end();
  expect(bot.watermark()).toBe("yesterday");
});

test("one in the future is pulled back to the check's start", async () => {
  const bot = clockedBot();
  bot.write("logs/intake/watermark", minute(500));
  bot.feed({ key: "a" });
  await bot.begin();
  expect(await bot.end()).toMatchObject({ code: 0, json: { watermark: minute(0) } });
});

test("heartbeats read from 30 minutes before it, or from a day ago with none", async () => {
  const bot = clockedBot();
  bot.script("heartbeat.d/10-chat", 'cat "$OPSBOT_SEEN" && echo "$OPSBOT_WATERMARK|$OPSBOT_SINCE" >> told');
  await bot.begin();
  bot.at(10);
  await bot.begin();
  expect(bot.read("told")).toBe(`|${minute(-24 * 60)}\n${minute(0)}|${minute(-30)}\n`);
});
