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
  const { source, talk } = makeSession(bot.scratch, bot.root, "one");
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
  return { bot, reviewer, talk, on, prompt };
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
