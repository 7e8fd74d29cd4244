import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

test("heartbeats are told of a peek, and of nothing else", async () => {
  const bot = clockedBot();
  bot.script("heartbeat.d/20-peek", 'echo "peek=$OPSBOT_PEEK" >>../calls');
  await bot.call("check --peek");
  await bot.call("check");
  expect(bot.read("../calls")).toBe("peek=1\npeek=\n");
});

test.each(["sleep", "memory", "routines"])("settings with %s are refused as a later version's", async (key) => {
  const bot = clockedBot({ [key]: {}, unheard_of: 1 });
  const { code, text } = await bot.begin();
  expect(code).toBe(2);
  expect(text).toContain(`${key}: this comes from a later version`);
  expect(text).not.toContain("unknown key");
});

test.each(["refs/heads/opsbot/log", "refs/remotes/origin/opsbot/log"])("a bot with %s does not start", async (ref) => {
  const bot = clockedBot();
  bot.git("update-ref", ref, "HEAD");
  for (const command of ["cycle begin", "watchdog", "infra install", "init --yes"]) {
    expect(await bot.call(command)).toMatchObject({ code: 2, text: expect.stringContaining("later version") });
  }
  expect(bot.exists("logs")).toBe(false);
});

test("a bot that already runs here is not stopped by such a branch", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.git("branch", "opsbot/log");
  expect((await bot.begin()).code).toBe(0);
});
