import { join } from "node:path";
import { expect, test } from "vitest";
import { failureKind } from "../../../src/clients/endings.ts";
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

test.each([
  ["rate_limit", "You've hit your weekly limit · resets Dec 28, 5:36pm (UTC)", "plan-limit"],
  ["rate_limit", "You're out of usage credits · resets 5pm (UTC)", "plan-limit"],
  ["usage_limit_exceeded", "You’ve hit your usage limit. Upgrade to Plus, or try again later.", "plan-limit"],
  ["unknown", "You have reached your specified API usage limits. You will regain access on 2027-01-01", "plan-limit"],
  ["rate_limit", "API Error: Server is temporarily limiting requests (not your usage limit)", "failed-turn"],
  ["rate_limit", "Opus is experiencing high load, please use /model to switch to Sonnet", "failed-turn"],
  ["rate_limit_exceeded", "Please try again in 2s.", "failed-turn"],
  ["response_too_many_failed_attempts 429", "exceeded retry limit, last status: 429", "failed-turn"],
  ["server_overloaded", "Selected model is at capacity. Please try a different model.", "failed-turn"],
  ["account_on_hold", "", "refused"],
  ["verification_required", "", "refused"],
  ["cloud_credential_error", "", "refused"],
  ["oauth_org_not_allowed", "", "refused"],
  ["model_not_found", "", "refused"],
  ["project_spend_limit_exceeded", "", "refused"],
  ["invalid_request", "This organization has been disabled.", "refused"],
  ["rate_limit", "You've hit your monthly spend limit · /usage-credits to raise it", "refused"],
  ["usage_limit_exceeded", "Quota exceeded. Check your plan and billing details.", "refused"],
  ["usage_limit_exceeded", "Your workspace is out of credits. Add credits to continue.", "refused"],
  ["usage_limit_exceeded", "To use Codex with your ChatGPT plan, upgrade to Plus", "refused"],
])("%s: %s is %s", (code, said, kind) => {
  expect(failureKind(code, said)).toBe(kind);
});
