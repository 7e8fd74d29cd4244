import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ATTENDED } from "../../src/state/sessions.ts";
import { makeBot } from "../support/bot.ts";
import { addChannel } from "../support/liveness.ts";
import { until } from "../support/until.ts";
import { addClient, BEGIN, hosting, reading } from "./support/client.ts";
import { newsOf } from "./support/model.js";

const STORED = ".git/opsbot/approvals.json";

/** A real client in the loop's turn, which then takes `steps`. */
async function startTurn(kind, steps) {
  const bot = makeBot({ ...hosting(kind), approvals: {} });
  const messages = addChannel(bot);
  const client = await addClient(bot, kind);
  client.model.steps.push(BEGIN, ({ result }) => reading(kind, result), BEGIN, ...steps, { text: "Finished." });
  await client.launch();
  await until("the agent is prompted", async () => !(await bot.cli("nudge --force")).stdout.includes("no nudge"));
  const ends = () => JSON.parse(bot.read(STORED)).requests.map(({ end }) => end?.how);
  return {
    bot,
    client,
    messages,
    code: async (place) => /Code: (\w+)/.exec((await until("a request is sent", () => messages()[place])).text)[1],
    results: () => client.model.requests.map((request) => newsOf(request).result).join("\n"),
    isWithdrawn: () => until("the request is withdrawn", () => ends().at(-1) === "withdrawn"),
  };
}

test("Claude Code takes an answer to its question and its plan, and a person at its dialog withdraws a request", async () => {
  const options = ["Staging", "Production"].map((label) => ({ label, description: `The ${label} host` }));
  const questions = [{ question: "Where to?", header: "Target", options, multiSelect: false }];
  const { bot, client, messages, code, results, isWithdrawn } = await startTurn("claude", [
    { tool: "AskUserQuestion", input: { questions } },
    { tool: "EnterPlanMode", input: {} },
    { tool: "ExitPlanMode", input: {} },
    { command: "touch first; until test -e go; do sleep 0.1; done" },
    { command: "touch second" },
  ]);
  expect(await bot.cli(`approvals allow ${await code(0)} 2`)).toMatchObject({ code: 0 });
  expect(messages()[0].text).toContain("Where to?\n1. Staging: The Staging host\n2. Production");
  await bot.cli(`approvals allow ${await code(1)}`);

  const withdrawn = await code(2);
  expect(results()).toContain('"Where to?"="Production"');
  await client.shows(/touch first.*1\. Yes/s);
  // A client drops keys that come too soon after its dialog for a person to have read it.
  await sleep(1000);
  await client.keys("Enter");
  // The command still runs, so no result has told of the answer.
  await isWithdrawn();
  expect(await bot.cli(`approvals deny ${withdrawn}`)).toMatchObject({ code: 1 });

  // The next request is held while that person counts as attending, which is made to end soon.
  const stored = JSON.parse(bot.read(STORED));
  expect(stored.attended).toBeGreaterThan(stored.requests.at(-1).at);
  const leavesAt = Date.now() + 2000;
  bot.write(STORED, JSON.stringify({ ...stored, attended: leavesAt - ATTENDED }));
  bot.write("go", "");
  await bot.cli(`approvals allow ${await code(3)}`);
  expect(JSON.parse(bot.read(STORED)).requests.at(-1).at).toBeGreaterThanOrEqual(leavesAt);
  await client.shows(/Finished\./);
  expect([existsSync(bot.path("first")), existsSync(bot.path("second"))]).toEqual([true, true]);
  expect(messages()).toHaveLength(4);
});

test("Codex is told why it was denied, and Esc withdraws a request", async () => {
  const escalated = (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "It is outside the sandbox" },
  });
  const steps = [escalated("touch ../first"), escalated("touch ../second")];
  const { bot, client, messages, code, results } = await startTurn("codex", steps);
  expect(await bot.cli(`approvals deny ${await code(0)} not on a Friday`)).toMatchObject({ code: 0 });
  expect(messages()[0].text).toMatch(/outside the sandbox\ncommand:\ntouch \.\.\/first$/);

  const withdrawn = await code(1);
  expect(results()).toContain("The operator denied it: not on a Friday");
  await client.keys("Escape");
  await until("nothing waits", async () => (await bot.cli("approvals list")).stdout.includes("no request waits"));
  expect(await bot.cli(`approvals allow ${withdrawn}`)).toMatchObject({ code: 1 });
  expect([existsSync(bot.path("../first")), existsSync(bot.path("../second"))]).toEqual([false, false]);
});
