import { join } from "node:path";
import { expect, test } from "vitest";
import { lastEnding } from "../../../src/clients/transcript.ts";

const ending = (name, since = 0) =>
  lastEnding(name.split("-")[0], join(import.meta.dirname, `../../support/fixtures/sessions/${name}.jsonl`), since);

test.each([
  ["claude-429", { type: "failure", kind: "plan-limit" }],
  ["claude-esc-in-tool", { type: "interrupt" }],
  ["claude-esc-at-dialog", { type: "interrupt" }],
  ["codex-usage-limit", { type: "failure", kind: "plan-limit", said: expect.stringContaining("11:58 AM") }],
  ["codex-401", { type: "failure", kind: "refused" }],
  ["codex-500", { type: "failure", kind: "failed-turn" }],
  ["codex-esc", { type: "interrupt" }],
  ["codex-finished", { type: "stop" }],
])("%s, as the real client wrote it", (name, expected) => {
  expect(ending(name)).toMatchObject(expected);
  expect(ending(name, Date.parse("2100-01-01"))).toBeUndefined();
});

test("a turn that Claude Code finished is left to its Stop hook", () => {
  expect(ending("claude-finished")).toBeUndefined();
});
