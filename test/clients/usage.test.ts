import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { launcher, makeBot, run } from "../support/bot.ts";
import { tmuxAdapter } from "../support/runtime.ts";
import { until } from "../support/until.ts";
import { addClient, argumentsOf, BEGIN, hosting, reading } from "./support/client.ts";
import { ccusagePath } from "./support/install-ccusage.js";
import { APIS } from "./support/model.js";

// Each answer gets counts of its own, so that one which is lost, doubled or put under the wrong kind changes a total.
const { "/v1/messages": messages, "/v1/responses": responses } = APIS;
// The next file in this process has the same `APIS`.
afterAll(() => void Object.assign(APIS, { "/v1/messages": messages, "/v1/responses": responses }));
APIS["/v1/messages"] = (step, serial, body) => {
  const events = messages(step, serial, body);
  const cached = { cache_creation_input_tokens: 300 + serial, cache_read_input_tokens: 5000 + serial };
  const cache_creation = { ephemeral_5m_input_tokens: 300 + serial, ephemeral_1h_input_tokens: 0 };
  Object.assign(events[0].message.usage, cached, { cache_creation, output_tokens: 40 + serial });
  return events;
};
APIS["/v1/responses"] = (step, serial) => {
  const events = responses(step, serial);
  if (step.namespace) events[1].item.namespace = step.namespace;
  const { usage } = events.at(-1).response;
  usage.input_tokens += 5300 + 2 * serial;
  usage.input_tokens_details = { cached_tokens: 5000 + serial, cache_write_tokens: 300 + serial };
  usage.output_tokens = 40 + serial;
  usage.output_tokens_details = { reasoning_tokens: 7 };
  usage.total_tokens = usage.input_tokens + usage.output_tokens;
  return events;
};

const CLAUDE = ["--allowedTools", "Bash,Agent"];
const CLIENTS = {
  claude: {
    folder: ".claude/projects",
    subagent: { tool: "Agent", input: { description: "Look", prompt: "Look.", run_in_background: false } },
    start: (prompt) => ["-p", prompt, ...argumentsOf("claude"), ...CLAUDE],
    resume: (prompt, id) => ["-p", prompt, "--resume", id, ...argumentsOf("claude"), ...CLAUDE],
    fork: (prompt, id) => ["-p", prompt, "--resume", id, "--fork-session", ...argumentsOf("claude"), ...CLAUDE],
  },
  codex: {
    folder: ".codex/sessions",
    subagent: { tool: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Look." } },
    start: (prompt) => ["exec", "--dangerously-bypass-hook-trust", prompt],
    resume: (prompt, id) => ["exec", "--dangerously-bypass-hook-trust", "resume", id, prompt],
    fork: (prompt, id) => ["exec", "--dangerously-bypass-hook-trust", "fork", id, prompt],
  },
};

const usageOf = async (bot) => JSON.parse((await bot.cli("usage --json")).stdout);

const transcripts = (bot, kind) =>
  readdirSync(join(bot.env.HOME, CLIENTS[kind].folder), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".jsonl"),
  );

async function expectTotalsOfCcusage(bot, kind) {
  const counted = await run("node", [ccusagePath, kind, "daily", "--json", "--offline"], { env: bot.env });
  expect(counted).toMatchObject({ code: 0 });
  const { totals } = JSON.parse(counted.stdout);
  expect(Math.min(totals.inputTokens, totals.cacheReadTokens, totals.outputTokens)).toBeGreaterThan(0);
  expect((await usageOf(bot)).tokens).toMatchObject({
    input: totals.inputTokens,
    cache_write: totals.cacheCreationTokens,
    cache_read: totals.cacheReadTokens,
    output: totals.outputTokens,
  });
}

test.for(["claude", "codex"])(
  "the real %s's tokens are those that ccusage counts, with a subagent, a resume, a compaction and a fork",
  async (kind) => {
    const bot = makeBot(hosting(kind));
    bot.script("heartbeat.d/10-items", `echo '{"key":"ticket-7","text":"The printer is on fire"}'`);
    const { model } = await addClient(bot, kind);
    const { subagent, start, resume, fork } = CLIENTS[kind];
    const turn = async (args, ...steps) => {
      model.steps.push(...steps);
      expect(await run(kind, args, { cwd: bot.root, env: bot.env })).toMatchObject({ code: 0 });
    };
    // The pack's path is taken from the session's start, which is where the model is told it.
    let packCall;
    const read = ({ text }) => (packCall ??= reading(kind, text));
    const end = { command: `${launcher} cycle end --records 1 --summary "Put it out"` };
    // Codex's subagent runs beside its parent, so either may take the step after the one that starts it.
    let hasAsked = false;
    const parent = [{ command: "sleep 3" }, { text: "Done." }];
    const either = ({ text, result }) => {
      if (result !== undefined || !text.includes("Look."))
        return { ...parent.shift(), after: until("the subagent has asked", () => hasAsked) };
      hasAsked = true;
      return { text: "Seen." };
    };

    await turn(start("Run a cycle."), read, BEGIN, end, subagent, either, either, either);
    expect(transcripts(bot, kind)).toHaveLength(2);
    await expectTotalsOfCcusage(bot, kind);
    const first = await usageOf(bot);
    expect(first.cycles).toMatchObject([
      { outcome: "finished", summary: "Put it out", items: [{ key: "ticket-7" }], tokens: first.tokens },
    ]);

    const { id } = JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
    await turn(resume("Go on.", id), { command: "true", full: true }, { text: "Done." });
    // ccusage leaves out the first answers of a Codex fork when they come faster than a real model's.
    const slowly = (step) => () => ({ ...step, after: sleep(1500) });
    await turn(fork("Run a cycle.", id), ...[packCall, BEGIN, { text: "Done." }].map(slowly));
    expect(transcripts(bot, kind)).toHaveLength(3);
    expect((await usageOf(bot)).cycles).toHaveLength(2);
    await expectTotalsOfCcusage(bot, kind);
  },
);

test("Claude Code's tokens are all counted across /clear", async () => {
  const bot = makeBot({ ...hosting("claude"), loop: { prompt: "Run a cycle." } });
  const client = await addClient(bot, "claude");
  const runtime = tmuxAdapter(bot);
  const turn = async (...steps) => {
    client.model.steps.push(...steps, { text: "That is all." });
    await runtime.reaches("idle");
    expect(await runtime.prompt("Run a cycle.")).toEqual({ outcome: "started" });
    await until("the model has taken its steps", () => client.model.steps.length === 0);
    await runtime.reaches("idle");
  };
  const status = async () => JSON.parse((await bot.cli("status --json")).stdout).details.usage;
  await client.launch();
  await turn(({ text }) => reading("claude", text), BEGIN);
  const before = await status();
  expect(before.context).toBeGreaterThan(5000);

  await runtime.prompt("/clear");
  await until("the context is empty", async () => (await status()).context === 0);
  expect((await status()).today).toEqual(before.today);
  await turn();
  expect(transcripts(bot, "claude")).toHaveLength(2);
  await expectTotalsOfCcusage(bot, "claude");
});
