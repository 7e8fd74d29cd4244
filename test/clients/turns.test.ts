import { describe, expect, test } from "vitest";
import { makeBot } from "../support/bot.ts";
import { addChannel } from "../support/liveness.ts";
import { tmuxAdapter } from "../support/runtime.ts";
import { until } from "../support/until.ts";
import { addClient, BEGIN, hosting, reading } from "./support/client.ts";

/** A client in tmux that has begun a cycle on one item, and whose model answers next with `step`. */
async function inMidCycle(kind, step) {
  const settings = hosting(kind);
  const bot = makeBot(settings);
  bot.script("heartbeat.d/10-items", `echo '{"key":"ticket-7"}'`);
  const messages = addChannel(bot);
  const client = await addClient(bot, kind);
  const runtime = tmuxAdapter(bot);
  client.model.steps.push(({ text }) => reading(kind, text), BEGIN, step);
  await client.launch();
  await runtime.reaches("idle");
  expect(await runtime.prompt(settings.loop.prompt)).toEqual({ outcome: "started" });
  await until("the model has taken its steps", () => client.model.steps.length === 0);
  expect(bot.jsonl("logs/cycle.jsonl")).toMatchObject([{ outcome: "new", new: 1 }]);
  return { bot, client, runtime, messages };
}

describe.each(["claude", "codex"])("the real %s", (kind) => {
  test("meets a 429, which is a plan-limit outage that the operator hears of once", async () => {
    const { bot, client, messages } = await inMidCycle(kind, { status: 429, resets: Date.now() + 3_600_000 });
    await client.shows(/429|usage limit/);
    // Claude Code's hook records it. Codex runs none, so it is the watchdog that finds it in the rollout.
    await until("an outage is logged", async () => {
      if (kind === "codex") await bot.cli("watchdog");
      return bot.exists("logs/outages.jsonl");
    });
    await bot.cli("watchdog");
    await bot.cli("watchdog");
    expect(bot.jsonl("logs/outages.jsonl")).toMatchObject([{ outcome: "outage", kind: "plan-limit", ended: null }]);
    const advice = kind === "codex" ? "when the limit resets" : "It is retried";
    expect(messages()).toMatchObject([{ event: "alert", cause: "plan-limit", text: expect.stringContaining(advice) }]);
  });

  test("is interrupted with Esc, which parks the cycle's items and holds the nudge", async () => {
    const { bot, client, runtime } = await inMidCycle(kind, { after: new Promise(() => {}) });
    await runtime.reaches("working");
    await client.keys("Escape");
    await client.shows(/interrupted/i);
    await until("the nudge holds", async () => (await bot.cli("nudge")).stdout.includes("a person is working"));
    expect((await bot.cli("items list")).stdout).toMatch(/parked.*ticket-7|ticket-7.*parked/);
    expect(bot.jsonl("logs/outages.jsonl")).toEqual([]);
  });
});
