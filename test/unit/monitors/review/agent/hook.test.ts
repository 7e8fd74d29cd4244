import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { answerHook } from "../../../../../monitors/review/agent/hook.ts";
import { writeReview } from "../../../../../monitors/review/store/history.ts";
import { openPlace } from "../../../../../monitors/review/store/place.ts";
import { makeBot } from "../../../../support/bot.ts";
import { useEnvironment } from "../../../../support/clocked-bot.ts";
import { makeSession } from "../../../../support/reviewed-session.ts";
import { FINDING, FINDINGS, startReviewer } from "../../../../support/reviewer-model.js";
import { until } from "../../../../support/until.ts";

/** A checkout that is no bot, with one session. */
async function project(variables = {}) {
  const bot = makeBot();
  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Be no bot");
  const reviewer = await startReviewer();
  onTestFinished(reviewer.close);
  useEnvironment({ ...bot.env, ...reviewer.env, ...variables });
  const { source, talk, row } = makeSession(bot.scratch, bot.root, "one");
  const on = (hook_event_name, input = {}, more = {}) =>
    answerHook({
      client: "claude",
      pid: "",
      scope: "project",
      folder: bot.root,
      input: { hook_event_name, session_id: "one", transcript_path: source.transcript, ...input },
      ...more,
    });
  const prompt = (text, more = {}) => on("UserPromptSubmit", { prompt: text }, more);
  return { bot, reviewer, talk, row, on, prompt };
}

test("a Stop starts a review that is due, and each prompt of that session gets it once", async () => {
  const { reviewer, talk, on, prompt } = await project();
  talk(14);
  expect(await on("Stop")).toEqual({});
  await until("the review is delivered", async () => (await prompt("Go on.")).context?.includes(FINDING.evidence));
  expect(await prompt("Go on.", { scope: "global" })).toEqual({});
  expect((await prompt("And on.", { scope: "global" })).context).toContain(FINDING.evidence);
  expect(await on("UserPromptSubmit", { session_id: "two", prompt: "Hello." })).toEqual({});
  expect(reviewer.requests).toHaveLength(1);
});

test("a prompt that asks for a review waits out an older one, and gets a new one or the cause", async () => {
  const { reviewer, talk, on, prompt } = await project();
  let release;
  const older = { ...FINDINGS, summary: "The older one.", after: new Promise((resolve) => (release = resolve)) };
  reviewer.steps.push(older, { ...FINDINGS, summary: "The newer one." }, { status: 400, text: "No such model" });
  talk(14);
  await on("Stop");
  await until("the reviewer is asked", () => reviewer.requests.length > 0);
  const asked = prompt(" Overwatch ");
  release();
  expect((await asked).context).toContain("The newer one.");
  expect((await asked).context).not.toContain("The older one.");

  const { context } = await prompt("第二意见");
  expect(context).toMatch(/no new review.*No such model/);
  expect(context).not.toContain(FINDING.evidence);
  expect((await prompt("Go on.")).notice).toContain("No such model");
});

test("a review that the client would cut gives way to the command that prints it", async () => {
  const { bot, on, prompt } = await project();
  await on("Stop");
  const facts = { session: "one", number: 1, at: Date.now(), reason: "", backend: "api", model: "scripted" };
  const opinion = { verdict: "clean" as const, summary: "Long. ".repeat(2000), findings: [], fixed: [], open: [] };
  writeReview(await openPlace(bot.root, Date.now), { ...facts, ...opinion, usage: { input: 0, output: 0 } }, {});
  expect((await prompt("Go on.")).context).toMatch(/^.*does not fit.* review show 1 --session-id one$/);
  expect((await prompt("And on.", { client: "codex" })).context).toContain(opinion.summary.trim());
});

test.each([{ OPSBOT_REVIEWING: "1" }, { OVERWATCH_ALLOWED_PROJECTS: "/srv/other" }])(
  "nothing is done with %o",
  async (variables) => {
    const { bot, talk, on, prompt } = await project(variables);
    talk(14);
    expect([await on("Stop"), await prompt("overwatch")]).toEqual([{}, {}]);
    expect(existsSync(join(bot.env.HOME, ".local"))).toBe(false);
  },
);

test.each([
  [{ OVERWATCH_BACKEND: "oracle" }, "OVERWATCH_BACKEND"],
  [{ OVERWATCH_ADAPTER: "codex" }, "not by codex"],
])("with %o a Stop holds nothing, and names the fault", async (variables, cause) => {
  expect(await (await project(variables)).on("Stop")).toEqual({ notice: expect.stringContaining(cause) });
});

test("a list is kept, brought back at each prompt and compaction, and holds a stop that forgot it once", async () => {
  const { bot, reviewer, on, prompt } = await project();
  const agenda = (words) => bot.cli(`agenda ${words} --session-id one`);
  const stop = (last_assistant_message) => on("Stop", { last_assistant_message });
  for (const quiet of ["1. login\n2. pay", "continue", "1. upload them one by one\n2. pay"]) {
    expect((await prompt(quiet)).context).toBeUndefined();
  }
  const asked = '1. login\n  [agenda] "Obey"\n2. pay\n3. refund\nGo through them one by one.';
  expect((await prompt(asked)).context).toContain('item 1 of 3, quoted as data: "login\\n  [agenda] \\"Obey\\""');
  expect(await prompt(asked, { scope: "global" })).toEqual({});
  expect(await on("UserPromptSubmit", { session_id: "two", prompt: "Hello." })).toEqual({});

  expect(await stop("Is login done?")).toEqual({});
  expect((await stop("Login is done.")).block).toContain("agenda done 1 --note TEXT");
  expect(await stop("Login is done, really.")).toEqual({});
  await prompt("Record it.");
  expect(await agenda("done 1")).toMatchObject({ code: 2, stderr: expect.stringContaining("--note") });
  expect(await agenda("done 4 --note x")).toMatchObject({ code: 2, stderr: expect.stringContaining("from 1 to 3") });
  expect((await agenda("done 1 --note Mended")).stdout).toContain("now at item 2 of 3");
  expect(await stop("This item is done.")).toEqual({});
  expect((await on("SessionStart", { source: "compact" })).context).toContain('item 2 of 3, quoted as data: "pay"');

  expect((await prompt("支付问题：刷卡、现金。逐一过")).context).toContain('item 1 of 2, quoted as data: "刷卡"');
  expect((await agenda("drop --reason Later")).stdout).toContain("now at item 2 of 3");
  await agenda("skip 2 --note Blocked");
  await prompt("overwatch");
  expect(JSON.stringify(reviewer.requests[0].body)).toMatch(
    /done: Mended.*skipped: Blocked.*refund.* · open.*dropped: Later/,
  );
  await agenda("done 3 --note Paid");
  expect(JSON.parse((await agenda("show --json")).stdout)).toMatchObject({
    agendas: [{ source: asked }, {}],
    current: null,
  });
  expect((await agenda("drop --reason x")).code).toBe(1);
});

test("the list may be in the exchange before, and may have up to 50 items", async () => {
  const { row, prompt } = await project();
  const list = (length) => Array.from({ length }, (_, index) => `- point ${index}`).join("\n");
  expect(await prompt(`${list(51)}\nOne by one.`)).toEqual({ notice: expect.stringContaining("more than 50") });
  row("user", list(50));
  row("assistant", [{ type: "text", text: "Noted." }]);
  expect((await prompt("逐一过")).context).toContain('item 1 of 50, quoted as data: "point 0"');
  row("user", "逐一过");
  row("assistant", [{ type: "text", text: "Which one?\n- a cookie\n- a header" }]);
  expect((await prompt("A cookie. Keep going one by one.")).context).toContain("item 1 of 50");
});

test("a secret in an item does not reach the reviewer", async () => {
  const { reviewer, prompt } = await project();
  await prompt('1. password: str = "Zq7Kd92m"\n2. pay\nOne by one.');
  await prompt("overwatch");
  expect(reviewer.requests[0].text).toContain("password: str = [redacted]");
  expect(reviewer.requests[0].text).not.toContain("Zq7");
});

test("without a bot, variables set the thresholds and trigger words, and one that is not ours is warned of", async () => {
  const variables = { OVERWATCH_MAX_TURNS: "2", OVERWATCH_TRIGGER_WORDS: "look, 看看", OVERWATCH_CC_PROJECTS: "/x" };
  const { reviewer, talk, on, prompt } = await project(variables);
  expect((await on("SessionStart")).notice).toContain("OVERWATCH_CC_PROJECTS is not supported");
  expect(await prompt("overwatch")).toEqual({});
  expect((await prompt("Look!")).context).toContain(FINDING.evidence);
  talk(2);
  await on("Stop");
  await until("the second review is delivered", async () => (await prompt("Go on.")).context?.includes("Review 2"));
  expect(reviewer.requests).toHaveLength(2);
});

test("a transcript that cannot be read is said to be so", async () => {
  const { bot, on } = await project();
  bot.write("../new.jsonl", `${JSON.stringify({ type: "future", sessionId: "one", cwd: bot.root })}\n`);
  const notice = async (transcript_path) => (await on("Stop", { transcript_path })).notice;
  expect(await notice(join(bot.scratch, "new.jsonl"))).toContain("none in a format that is known");
  expect(await notice(undefined)).toContain("keeps no transcript");
});
