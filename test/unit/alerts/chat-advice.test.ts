import { expect, test } from "vitest";
import { decideWatchdog } from "../../../src/liveness/watchdog/decide.ts";
import { parseCommand } from "../../../src/operator/chat/commands.ts";
import { NO_ALERTS } from "../../../src/state/alerts.ts";
import { agentThatIs, at, factsWith, failedTurn, healthWith, NOW, OVERDUE, settingsWith } from "../../support/facts.ts";

const SILENT = { last: { at: at(-70) }, completedAt: at(-70) };
const AT_MENU = { ...agentThatIs("dialog"), limit: "menu" };
const stoppedAnd = (state) => ({ ...SILENT, agent: agentThatIs(state) });

function decide(facts, { operators = ["slack:U1"], runtime = {}, alerts = NO_ALERTS, now = NOW } = {}) {
  const settings = { ...settingsWith({ runtime }), chat: { operators } };
  const decision = decideWatchdog(factsWith({ ...facts, settings }), healthWith(), alerts, now);
  return { ...decision, next: /\nNext: (.*)/.exec(decision.alerts.outbox.at(-1).text)[1] };
}

test.each([
  ["dialog", stoppedAnd("dialog"), ["screen", "interrupt"]],
  ["draft", stoppedAnd("draft"), ["screen", "restart"]],
  ["gone", stoppedAnd("gone"), ["restart"]],
  ["down", stoppedAnd("down"), ["restart"]],
  ["unknown", stoppedAnd("unknown"), ["screen", "restart"]],
  ["silent", SILENT, ["screen", "interrupt", "restart"]],
  ["plan-limit", { ...OVERDUE, session: failedTurn({ kind: "plan-limit" }), agent: AT_MENU }, ["restart"]],
  ["refused", { ...OVERDUE, session: failedTurn({ kind: "refused" }) }, ["nudge"]],
])("with an operator in chat, the next step for %s is a reply", (cause, facts, replies) => {
  const { next, findings } = decide(facts);
  const named = [...next.matchAll(/"(.*?)"/g)].map(([, text]) => parseCommand(text, () => false)?.name);
  expect([findings[0].cause, named]).toEqual([cause, replies]);
  // `status` shows the finding's own advice, which is also what a bot without operators sends.
  expect(findings[0].advice).not.toMatch(/reply/i);
  expect(decide(facts, { operators: [] }).next).toBe(findings[0].advice);
});

test("advice to wait stands, until waiting has failed", () => {
  const runtime = { restart: { kind: "claude" } };
  const { next, alerts } = decide(stoppedAnd("gone"), { runtime });
  expect(next).toMatch(/^Nothing yet/);
  expect(decide(stoppedAnd("gone"), { runtime, alerts, now: at(17) }).next).toMatch(/^Reply "screen".*"restart"/);
});

test("a trouble that no reply mends keeps its advice", () => {
  expect(decide(stoppedAnd("unreachable")).next).toBe("Check the runtime's server.");
});
