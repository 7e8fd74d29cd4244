import { expect, test } from "vitest";
import { dispatch, hookOutput } from "../../../../src/agent/hooks/dispatch.ts";
import { scratchFolder } from "../../../support/bot.ts";

const hookFor = (hook_event_name) => ({ client: "claude" as const, pid: "", input: { hook_event_name } });
const run = (hook, ...handlers) =>
  dispatch(
    { hook, folder: scratchFolder(), scope: "project", now: Date.now, forLoop: false },
    { loop: [], monitors: handlers },
  );

test("handlers run outside a bot, a denial beats an allow, and a failure costs only its own answer", async () => {
  const broken = () => Promise.reject(new Error("disk full"));
  const outcome = await run(
    hookFor("PreToolUse"),
    () => ({ allow: true }),
    broken,
    () => ({ deny: "tests are red" }),
  );
  expect(outcome).toEqual({ answer: { allow: false, deny: "tests are red" }, faults: ["disk full"] });
});

test("contexts and blocks are merged into one JSON answer", async () => {
  const hook = hookFor("PostToolUse");
  const { answer } = await run(
    hook,
    () => ({ context: "a" }),
    () => ({ context: "b", block: "c" }),
  );
  expect(hookOutput(hook, answer)).toEqual({
    decision: "block",
    reason: "c",
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "a\n\nb" },
  });
});
