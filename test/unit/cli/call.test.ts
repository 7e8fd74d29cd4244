import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

test("whichever command opens the bot, bad options of a monitor never become the last good settings", async () => {
  const bot = clockedBot();
  await bot.call("lock status");
  const good = bot.read(".git/opsbot/settings.json");
  expect(good).not.toBe("");
  bot.configure({ monitors: { disk: { no_such_option: 1 } } });
  expect((await bot.call("next-delay")).text).toContain("monitors.disk");

  for (const line of ["lock status", "tests triage", "review list"]) {
    await bot.call(line);
    expect(bot.read(".git/opsbot/settings.json"), line).toBe(good);
  }
  await bot.cli("hook event --client claude", { input: JSON.stringify({ hook_event_name: "Stop", session_id: "me" }) });
  expect(bot.read(".git/opsbot/settings.json")).toBe(good);
});
