import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { launcher, makeBot } from "../support/bot.ts";
import { addChannel } from "../support/liveness.ts";
import { tmuxAdapter } from "../support/runtime.ts";
import { until } from "../support/until.ts";
import { addClient, BEGIN, hosting, reading } from "./support/client.ts";

const END = { command: `${launcher} cycle end --records 1` };
/** A call that leaves a trace: one more message in the inbox. */
const costly = (key) => ({ command: `${launcher} emit --no-wake --key ${key} --text more`, tokens: 20_000 });
const runaway = (name) => Array.from({ length: 2000 }, (_, index) => costly(`${name}-${index}`));

/** A zone where it is about noon, so that the day's budget does not begin anew during a test. */
function zoneAtNoon() {
  const hoursPast = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursPast < 0 ? "" : "+"}${hoursPast}`;
}

/** A client in tmux that has been prompted, begins a cycle on one item, and goes on with `steps`. */
async function inCycle(kind, more, steps) {
  const { loop, runtime } = hosting(kind);
  const bot = makeBot({ ...more, timezone: zoneAtNoon(), runtime, loop: { ...loop, ...more.loop } });
  bot.script("heartbeat.d/10-items", `echo '{"key":"ticket-7"}'`);
  const messages = addChannel(bot);
  const client = await addClient(bot, kind);
  const agent = tmuxAdapter(bot);
  client.model.steps.push(({ text }) => reading(kind, text), BEGIN, ...steps);
  await client.launch();
  await agent.reaches("idle");
  expect(await agent.prompt(loop.prompt)).toEqual({ outcome: "started" });
  const json = async (words) => JSON.parse((await bot.cli(`${words} --json`)).stdout);
  return {
    bot,
    client,
    agent,
    messages,
    json,
    /** Runs the nudge as its unit would, until the agent rests, and gives the number of calls that ran. */
    stopped: async (sign) => {
      await until(
        "the cycle is given up",
        () => bot.exists(".git/opsbot/budget.json") && bot.read(".git/opsbot/budget.json").includes("cutOff"),
      );
      if (kind === "codex") await until("Esc is pressed", async () => (await json("nudge")).outcome === "interrupted");
      await client.shows(sign);
      await agent.reaches("idle");
      await sleep(1500);
      const requests = client.model.requests.length;
      await sleep(2000);
      expect(client.model.requests).toHaveLength(requests);
      return (await json("check --peek")).items.filter(({ text }) => text === "more").length;
    },
  };
}

describe.each(["claude", "codex"])("the real %s", (kind) => {
  test("is stopped in a runaway turn by the day's budget, and goes on after budget lift", async () => {
    const settings = { budget: { tokens_per_day: 115_000 }, liveness: { grace_minutes: 0.05 } };
    const { bot, client, agent, messages, json, stopped } = await inCycle(kind, settings, runaway("call"));
    // The sixth answer passes the limit, and may not be in the transcript yet when its call is judged.
    expect([5, 6]).toContain(await stopped(/budget is spent/));

    // A wake that the agent armed earlier arrives as the same prompt.
    const requests = client.model.requests.length;
    await agent.prompt(hosting(kind).loop.prompt);
    await client.shows(/blocked/i);
    await agent.reaches("idle");
    expect(client.model.requests).toHaveLength(requests);

    expect(await json("nudge --now")).toMatchObject({ outcome: "held", reason: "budget" });
    await bot.cli("watchdog");
    await bot.cli("watchdog");
    expect(messages().map(({ text }) => text)).toEqual([
      expect.stringContaining("80% of the day's budget"),
      expect.stringContaining("budget is spent"),
    ]);
    expect(await json("items list")).toMatchObject([{ key: "ticket-7", state: "open", attempts: 0 }]);

    client.model.steps.splice(0, Infinity, BEGIN, END, { text: "Finished." });
    await bot.cli("budget lift");
    expect(await json("nudge")).toMatchObject({ outcome: "prompted" });
    await client.shows(/Finished\./);
    expect(await json("items list")).toEqual([]);
    expect(bot.jsonl("logs/outages.jsonl")).toEqual([]);
  });

  test("is sent /compact once when it rests with a large context, and runs the next cycle", async () => {
    const settings = { loop: { compact_above_tokens: 50_000 }, liveness: { grace_minutes: 0.02 } };
    const { bot, client, agent, json } = await inCycle(kind, settings, [END, { text: "Finished.", tokens: 60_000 }]);
    await client.shows(/Finished\./);
    await until("it is compacted", async () => (await json("nudge")).outcome === "compacted");
    await client.shows(/compacted/i);
    await agent.reaches("idle");
    await sleep(2500);
    expect(await json("nudge")).toMatchObject({ outcome: "held", reason: "active" });

    expect(await json("nudge --now")).toMatchObject({ outcome: "prompted" });
    await client.shows(/Sleeping\./);
    await agent.reaches("idle");
    expect(bot.jsonl("logs/cycle.jsonl")).toHaveLength(3);
    expect(JSON.stringify(client.model.requests.at(-1)).includes("must read its reground pack")).toBe(true);
    expect(bot.jsonl("logs/outages.jsonl")).toEqual([]);
  });
});

test("Claude Code's runaway subagent is stopped by the cycle's limit, and the cycle's items are parked", async () => {
  const calls = runaway("sub");
  const delegate = {
    tool: "Agent",
    input: { description: "Dig", prompt: "Dig for ever.", subagent_type: "general-purpose" },
  };
  const either = (_, body) =>
    JSON.stringify(body.messages[0]).includes("Dig for ever") ? calls.shift() : { text: "Waiting." };
  const steps = [delegate, ...Array(200).fill(either)];
  const { bot, json, stopped } = await inCycle("claude", { budget: { tokens_per_cycle: 50_000 } }, steps);
  expect([2, 3]).toContain(await stopped(/went over the limit/));
  expect(await json("items list")).toMatchObject([{ key: "ticket-7", state: "parked" }]);
  expect(await json("lock status")).toEqual({ state: "free" });
  expect(bot.jsonl("logs/outages.jsonl")).toEqual([]);
});
