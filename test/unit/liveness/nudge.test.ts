import { expect, test } from "vitest";
import { makeBot } from "../../support/bot.ts";
import { addHerdr, ago, logCycle } from "../../support/liveness.ts";

async function botWithAgent(minutesSinceCycle, settings = {}) {
  const bot = makeBot(settings);
  bot.script("heartbeat.d/10-none", "true");
  logCycle(bot, minutesSinceCycle);
  return { bot, ...(await addHerdr(bot)) };
}

test("a quiet loop gets its prompt verbatim, once for each cooldown", async () => {
  const prompt = '/loop run "a cycle" $HOME\n\t100% — 好';
  const { bot, herdr, agent } = await botWithAgent(55, { loop: { prompt } });
  expect(await bot.cli("nudge")).toMatchObject({ code: 0, stdout: "nudged ops · the last cycle was 55 min ago\n" });
  agent.status = "idle";
  expect(await bot.cli("nudge")).toMatchObject({ code: 0, stdout: expect.stringContaining("no nudge · cooldown") });
  expect(herdr.submitted).toEqual([prompt]);
});

test("twenty nudges at once send one prompt, even to an agent that is idle again at once", async () => {
  const { bot, herdr } = await botWithAgent(55);
  herdr.onPrompt = (_, agent) => herdr.later(5, () => Object.assign(agent, { status: "idle" }));
  const runs = await Promise.all(Array.from({ length: 20 }, (_, i) => bot.cli(i % 2 ? "nudge" : "nudge --now")));
  expect(new Set(runs.map(({ code }) => code))).toEqual(new Set([0]));
  expect(herdr.submitted).toHaveLength(1);
});

test("--now skips only the quiet test, and its reason reaches the next check's line", async () => {
  const { bot, herdr, agent } = await botWithAgent(1);
  expect((await bot.cli("nudge")).stdout).toContain("no nudge · active");
  expect((await bot.cli(["nudge", "--now", "--reason", "build 7 failed"])).stdout).toMatch(/nudged ops.* woke /);
  agent.status = "idle";
  await bot.cli("cycle begin");
  await bot.cli("cycle begin");
  expect(bot.jsonl("logs/cycle.jsonl").map(({ reason }) => reason)).toEqual([undefined, "build 7 failed", undefined]);

  // The cycle cleared the cooldown.
  agent.draft = "half typed";
  expect(await bot.cli("nudge --now")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^no nudge · draft(?!.*woke)/),
  });
  expect(herdr.typed).toHaveLength(1);
});

test("a live lock holds the nudge and an abandoned one does not", async () => {
  const { bot } = await botWithAgent(55);
  const lock = (pid) => bot.write(".git/opsbot-cycle.lock", JSON.stringify({ pid, session: "s", started: ago(0) }));
  lock(`${process.pid}`);
  expect((await bot.cli("nudge")).stdout).toContain("no nudge · locked");
  lock("4194304");
  expect((await bot.cli("nudge")).stdout).toContain("nudged ops");
});

test("a prompt that began no turn is not sent again", async () => {
  const { bot, herdr } = await botWithAgent(55);
  herdr.fault("agent.prompt", { error: "agent_prompt_stalled" });
  expect(await bot.cli("nudge")).toMatchObject({ code: 1, stdout: expect.stringContaining("unconfirmed") });
  expect((await bot.cli("nudge")).stdout).toContain("cooldown");
});

test("being unable to reach the agent exits 1, and starts no cooldown", async () => {
  const bot = makeBot();
  logCycle(bot, 55);
  expect(await bot.cli("nudge")).toMatchObject({ code: 1, stdout: expect.stringContaining("no nudge · down") });
  await addHerdr(bot);
  expect((await bot.cli("nudge")).stdout).toContain("nudged ops");
});

test("a dry run types nothing and stores nothing", async () => {
  const { bot, herdr } = await botWithAgent(1);
  expect((await bot.cli("nudge --now --dry-run")).stdout).toContain("would nudge ops");
  expect([herdr.typed, bot.exists(".git/opsbot")]).toEqual([[], false]);
});
