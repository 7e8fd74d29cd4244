import { expect, test } from "vitest";
import { makeBot } from "../../../support/bot.ts";
import { clockedBot } from "../../../support/clocked-bot.ts";
import { addHerdr } from "../../../support/liveness.ts";

test("an emitted item wakes the loop, is shown once, and wakes nobody when it is emitted again", async () => {
  const bot = clockedBot();
  const { herdr, agent } = await addHerdr(bot);
  expect((await bot.call("emit --key build:7 --text failed")).json).toEqual({ stored: 1, known: 0, woken: true });
  expect((await bot.call("check --peek")).code).toBe(10);
  expect((await bot.begin()).json).toMatchObject({
    inputs: { "10-chat": { new: 0 }, inbox: { ok: true, new: 1 } },
    items: [{ key: "build:7", text: "failed" }],
    reason: "build:7",
  });
  await bot.end();
  agent.status = "idle";
  expect((await bot.call("emit --key build:7 --text failed")).json).toEqual({ stored: 0, known: 1, woken: false });
  expect([(await bot.begin()).code, herdr.submitted.length]).toEqual([0, 1]);
});

test("emitters side by side lose nothing, a bad line costs only itself, and --no-wake wakes nobody", async () => {
  const bot = makeBot();
  const { herdr } = await addHerdr(bot);
  const inputs = ['{"key":"a"}\r\n{"key":"b"}', '\uFEFF{"key":"c"}\n', 'oops\n{"key":"d"}\n'];
  const runs = await Promise.all(inputs.map((input) => bot.cli("emit --no-wake", { input })));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 2]);
  expect(runs[2].stderr).toContain("line 1 is malformed");
  const { outcome, items } = JSON.parse((await bot.cli("cycle begin --json")).stdout);
  expect([outcome, new Set(items.map(({ key }) => key)), herdr.requests]).toEqual(["new", new Set("abcd"), []]);
});

test("a bot with only monitors has an input", async () => {
  const bot = makeBot();
  bot.script("monitor.d/mine", "true");
  expect((await bot.cli("cycle begin")).stdout).toMatch(/^nothing new · 1 input/);
});
