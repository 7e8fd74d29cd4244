import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { answerHook } from "../../../../monitors/review/agent/hook.ts";
import { findRepo, openBot } from "../../../../src/monitor-api.ts";
import { pathsUnder } from "../../../stress/inspect.ts";
import { clockedBot, START } from "../../../support/clocked-bot.ts";
import { addChannel } from "../../../support/liveness.ts";
import { makeSession } from "../../../support/reviewed-session.ts";
import { FINDING, startReviewer } from "../../../support/reviewer-model.js";

async function reviewedBot() {
  const bot = clockedBot();
  const reviewer = await startReviewer();
  onTestFinished(reviewer.close);
  for (const [name, value] of Object.entries(reviewer.env)) vi.stubEnv(name, value);
  const messages = addChannel(bot);
  await bot.call("monitor add review");
  const transcriptOf = (session) => makeSession(bot.scratch, bot.root, session).source.transcript;
  const review = async (session = "me") =>
    (await bot.call(["review", "run", "--session-id", session, "--transcript", transcriptOf(session), "--force"])).json
      .review;
  const hook = async (hook_event_name, session_id, role) => {
    const opened = await openBot(findRepo(bot.root, { now: () => START, readOnly: false }));
    const input = { hook_event_name, session_id, transcript_path: transcriptOf(session_id) };
    return answerHook({
      client: "claude",
      pid: "",
      scope: "project",
      folder: bot.root,
      repo: opened,
      bot: opened,
      role,
      input,
    });
  };
  /** Runs the probe and a cycle, and says whether that cycle was shown the finding. */
  const cycleAt = async (minutes) => {
    bot.at(minutes);
    expect(await bot.call("monitor run review")).toMatchObject({ code: 0 });
    const { text } = await bot.begin();
    await bot.end();
    return text.includes(FINDING.evidence);
  };
  return { bot, reviewer, messages, review, hook, cycleAt };
}

test("a review is an item, again and again, until a later session of the loop acknowledges it", async () => {
  const { bot, reviewer, review, hook, cycleAt } = await reviewedBot();
  const { sha256, findings } = await review();
  expect(await hook("UserPromptSubmit", "me", "loop")).toEqual({});
  expect([await cycleAt(0), await cycleAt(1), await cycleAt(2)]).toEqual([true, true, false]);

  vi.stubEnv("CLAUDE_CODE_SESSION_ID", "next");
  await hook("Stop", "next", "loop");
  expect(await cycleAt(11)).toBe(true);
  expect(await bot.call(`review answer ${findings[0].id} fixed --note Mended`)).toMatchObject({ code: 0 });
  expect(await bot.call(`review ack --session-id me --sha256 ${sha256}`)).toMatchObject({ code: 0 });
  expect(await cycleAt(600)).toBe(false);
  expect(reviewer.requests).toHaveLength(1);
});

test("a visitor's review goes to the visitor alone", async () => {
  const { bot, review, hook, cycleAt } = await reviewedBot();
  await hook("Stop", "me", "loop");
  await hook("Stop", "guest", "visitor");
  const { sha256 } = await review("guest");
  expect(await cycleAt(0)).toBe(false);
  expect((await hook("UserPromptSubmit", "guest", "visitor")).context).toContain(FINDING.evidence);
  expect((await bot.call(`review ack --session-id guest --sha256 ${sha256}`)).text).toContain("cannot acknowledge");
});

test("the operator hears once of an ignored high finding, and once of lasting failure", async () => {
  const { bot, reviewer, messages, review } = await reviewedBot();
  await review();
  expect(messages()).toEqual([]);
  await review();
  reviewer.steps.push(...Array(4).fill({ status: 400, text: "No such model" }));
  for (const _ of [1, 2]) await review();
  expect(messages()).toHaveLength(1);
  await review();
  bot.at(120);
  await review();
  expect(messages().map(({ text }) => text)).toEqual([
    expect.stringMatching(/high finding.*sum\.js:1/),
    expect.stringMatching(/3 reviews in a row failed.*No such model/),
  ]);
});

test("the operator hears once of a changed review, and once of a Stop hook that keeps failing", async () => {
  const { bot, messages, review, hook, cycleAt } = await reviewedBot();
  await review();
  const file = pathsUnder(bot.path(".git/opsbot/review")).find((path) => /reviews\/.*json$/.test(path)) ?? "";
  writeFileSync(file, readFileSync(file, "utf8").replace("subtracts", "adds"));
  for (const minutes of [0, 90]) await cycleAt(minutes);
  vi.stubEnv("OVERWATCH_BACKEND", "pigeon");
  for (const _ of [1, 2]) await hook("Stop", "me", "loop");
  expect(messages()).toHaveLength(1);
  for (const _ of [3, 4]) await hook("Stop", "me", "loop");
  expect(messages().map(({ text }) => text)).toEqual([
    expect.stringContaining("Review 1 of session me was changed"),
    expect.stringMatching(/not being reviewed.*OVERWATCH_BACKEND/),
  ]);
});

test("the monitor and the installer join the hooks, and leave them", async () => {
  const bot = clockedBot();
  const joined = (file) => bot.read(file).match(/--with=review/g)?.length ?? 0;
  await bot.call("monitor add review");
  expect(joined(".claude/settings.json")).toBe(3);
  await bot.call("monitor remove review");
  expect(joined(".claude/settings.json")).toBe(0);

  expect((await bot.call("review install --client codex --dry-run")).text).toMatch(/--add-dir .*opsbot\/review/);
  expect([bot.exists(".codex"), bot.exists(".git/opsbot/review")]).toEqual([false, false]);
  await bot.call("review install --client codex");
  expect(joined(".codex/hooks.json")).toBe(3);
  await bot.call("review uninstall --client codex");
  expect(joined(".codex/hooks.json")).toBe(0);
});
