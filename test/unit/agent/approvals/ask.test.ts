import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerApproval } from "../../../../src/agent/approvals/answer.ts";
import { approvalHandler } from "../../../../src/agent/approvals/handler.ts";
import { dispatch } from "../../../../src/agent/hooks/dispatch.ts";
import { alerts } from "../../../../src/state/alerts.ts";
import { approvalsFile, waitingApprovals } from "../../../../src/state/approvals.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { MINUTE } from "../../../../src/system/time.ts";
import { clockedBot, minute, START } from "../../../support/clocked-bot.ts";
import { addHerdr } from "../../../support/liveness.ts";
import { until } from "../../../support/until.ts";

const PUSH = { tool_name: "Bash", tool_input: { command: "git push" } };

/** A bot whose session has begun a cycle on one item. It has no channel, so its messages stay in the outbox. */
async function inCycle(approvals = {}) {
  const bot = clockedBot({ loop: { prompt: "cycle" }, approvals });
  let minutes = 0;
  const now = () => START + minutes * MINUTE;
  const opened = await openBot(findRepo(bot.root, { now, readOnly: false }));
  const transcript = join(bot.scratch, "me.jsonl");
  async function hook(hook_event_name, more) {
    const input = { hook_event_name, session_id: "me", transcript_path: transcript, ...more };
    const call = { hook: { client: "claude", pid: "", input }, folder: bot.root, scope: "project", now, forLoop: true };
    const { answer, faults } = await dispatch(call, { loop: [approvalHandler], monitors: [] });
    expect(faults).toEqual([]);
    return answer.permission;
  }
  await hook("UserPromptSubmit", { prompt: "cycle" });
  bot.feed({ key: "ci:7", text: "Release it" });
  await bot.begin();
  return {
    ...bot,
    opened,
    hook,
    at: (later) => bot.at((minutes = later)),
    setSecrets: (text) => bot.write("../home/.config/opsbot/ops.env", text, 0o600),
    outbox: () => alerts.read(opened).outbox,
    write: (type, block) =>
      appendFileSync(
        transcript,
        `${JSON.stringify({ type, timestamp: minute(minutes), message: { content: [block] } })}\n`,
      ),
    async ask(request = PUSH) {
      const before = waitingApprovals(opened).length;
      const permission = hook("PermissionRequest", request);
      const { code } = await until("the request waits", () => waitingApprovals(opened)[before]);
      return { code, permission };
    },
    answer: (verdict, code, words = "", via = "chat") =>
      answerApproval(opened, { verdict, code, words, by: "ann", via }),
  };
}

test("a code answers its own request, once, and only as the operator saw it", async () => {
  const bot = await inCycle();
  const [first, second] = [await bot.ask(), await bot.ask()];
  const long = await bot.ask({ tool_name: "Bash", tool_input: { command: `echo ${"a".repeat(5000)}; rm -r data` } });
  const [message, , cut] = bot.outbox();
  expect(message.text).toMatch(new RegExp(`use Bash\nItem: ci:7 · Release it\nCode: ${first.code}.*\ngit push$`, "s"));
  expect(message.choices).toEqual([`allow ${first.code}`, `deny ${first.code}`]);
  expect(cut).toMatchObject({ text: expect.stringContaining("too long"), choices: [`deny ${long.code}`] });

  await expect(bot.answer("allow", "AAAAA")).rejects.toThrow("No request has the code");
  await expect(bot.answer("allow", first.code, "but only to staging")).rejects.toThrow("Nothing may follow");
  await expect(bot.answer("allow", long.code)).rejects.toThrow("can only be denied from chat");
  await bot.answer("allow", first.code.toLowerCase());
  await expect(bot.answer("deny", first.code)).rejects.toThrow("already allowed by ann");
  await bot.answer("deny", second.code, "not on a Friday");
  await bot.answer("allow", long.code, "", "terminal");
  expect(await Promise.all([first, second, long].map(({ permission }) => permission))).toEqual([
    { behavior: "allow" },
    { behavior: "deny", message: "The operator denied it: not on a Friday" },
    { behavior: "allow" },
  ]);
  expect(bot.outbox()).toEqual([]);
});

test("a request is measured as it will be sent, where a secret's name is longer than its value", async () => {
  const bot = await inCycle();
  const request = { tool_name: "Bash", tool_input: { command: `echo ${"a".repeat(1500)}` } };
  const fitting = await bot.ask(request);
  bot.setSecrets(`${"N".repeat(500)}='Release it'\n`);
  const grown = await bot.ask(request);
  expect(bot.outbox().map(({ choices }) => choices)).toEqual([
    [`allow ${fitting.code}`, `deny ${fitting.code}`],
    [`deny ${grown.code}`],
  ]);
  for (const { code, permission } of [fitting, grown]) await Promise.all([bot.answer("deny", code), permission]);
});

test("the result of a parallel call of the same tool withdraws no request", async () => {
  const bot = await inCycle();
  const request = { tool_name: "mcp__deploy", tool_input: { stage: "live" } };
  bot.write("assistant", { type: "tool_use", id: "t1", name: "mcp__deploy", input: request.tool_input });
  bot.write("assistant", { type: "tool_use", id: "t2", name: "mcp__deploy", input: { stage: "test" } });
  bot.write("user", { type: "tool_result", tool_use_id: "t2" });
  const { code, permission } = await bot.ask(request);
  await bot.answer("allow", code);
  expect(await permission).toEqual({ behavior: "allow" });
});

test("a run of time-outs is one message and no incident, and its item is kept", async () => {
  const bot = await inCycle();
  const { agent } = await addHerdr(bot);
  agent.status = "blocked";
  for (const begun of [0, 30, 60]) {
    const { code, permission } = await bot.ask();
    bot.at(begun + 29);
    const causes = (await bot.call("status")).json.concerns.map(({ cause }) => cause);
    expect(causes.filter((cause) => /^(approval|dialog|silent|overdue)$/.test(cause))).toEqual(["approval"]);
    bot.at(begun + 30);
    await expect(bot.answer("allow", code)).rejects.toThrow("timed out");
    expect(await permission).toEqual({ behavior: "deny", message: expect.stringContaining("Go on without it") });
  }
  await bot.end();
  expect(await bot.items()).toEqual(["parked ci:7"]);
  agent.status = "idle";
  bot.at(95);
  await bot.call("watchdog");
  expect(bot.outbox()).toEqual([expect.objectContaining({ text: expect.stringMatching(/was denied.*ci:7/s) })]);
  expect(bot.outbox()[0].times).toBeUndefined();

  const { code, permission } = await bot.ask();
  await bot.answer("deny", code);
  await permission;
  expect(approvalsFile.read(bot.opened).timeoutsToldAt).toBeUndefined();
});

test("a request whose hook was killed cannot be allowed, and the watchdog takes back its unsent message", async () => {
  const bot = await inCycle();
  const { code, permission } = await bot.ask();
  const [waiting, unsent] = [approvalsFile.read(bot.opened), alerts.read(bot.opened)];
  await bot.answer("deny", code);
  await permission;
  // As a killed hook leaves them: with another start time, its identity is of no living process.
  const requests = waiting.requests.map((each) => ({ ...each, hook: each.hook.replace(/\d+$/, "1") }));
  approvalsFile.write(bot.opened, { requests });
  alerts.write(bot.opened, unsent);

  await expect(bot.answer("allow", code)).rejects.toThrow("was withdrawn");
  const questions = () => bot.outbox().filter(({ choices }) => choices);
  expect(questions()).toHaveLength(1);
  await bot.call("watchdog");
  expect(questions()).toEqual([]);
  expect(approvalsFile.read(bot.opened).requests).toMatchObject([{ request: "", end: { how: "withdrawn" } }]);
});

test("the dialog is left to a person after a time-out under `wait`, an answer at the terminal, and in other sessions", async () => {
  const bot = await inCycle({ wait_minutes: 5, on_timeout: "wait" });
  expect(await bot.hook("PermissionRequest", { ...PUSH, session_id: "visitor" })).toBeUndefined();
  const late = await bot.ask();
  bot.at(5);
  expect(await late.permission).toBeUndefined();

  bot.write("assistant", { type: "tool_use", id: "t1", name: "Bash", input: PUSH.tool_input });
  const answered = await bot.ask();
  bot.write("user", { type: "tool_result", tool_use_id: "t1" });
  expect(await answered.permission).toBeUndefined();
  await expect(bot.answer("allow", answered.code)).rejects.toThrow("was withdrawn");
  // That person is still there, and later prompts the agent.
  expect(await bot.hook("PermissionRequest", PUSH)).toBeUndefined();
  bot.at(20);
  await bot.hook("UserPromptSubmit", { prompt: "Push it" });
  expect(await bot.hook("PermissionRequest", PUSH)).toBeUndefined();
  expect(approvalsFile.read(bot.opened).requests).toHaveLength(2);
  expect(bot.outbox()).toEqual([]);
});
