import { expect, test } from "vitest";
import { decideNudge } from "../../../src/liveness/nudge/decide.ts";
import { decideWatchdog } from "../../../src/liveness/watchdog/decide.ts";
import { NO_ALERTS } from "../../../src/state/alerts.ts";
import { agentThatIs, at, factsWith, failedTurn, healthWith, NOW, settingsWith } from "../../support/facts.ts";

const RECOVER = { settings: settingsWith({ runtime: { recover: true } }) };
const MENU = { agent: agentThatIs("dialog", { limit: "menu" }) };
const WAITING = { agent: agentThatIs("idle", { limit: "waiting" }) };
const IDLE = { agent: agentThatIs("idle") };
const limited = (more = {}) => failedTurn({ kind: "plan-limit", resets: at(100), ...more });

test.each([
  ["looks for the menu", RECOVER, 0, { action: "look" }],
  ["closes the menu", { ...RECOVER, ...MENU }, 0, { action: "close-menu" }],
  ["then waits for the reset", { ...RECOVER, ...IDLE }, 0, { reason: "backoff", nextAt: at(100) }],
  ["closes no other dialog", { ...RECOVER, agent: agentThatIs("dialog") }, 100, { reason: "dialog" }],
  ["leaves the menu without runtime.recover", MENU, 100, { reason: "dialog" }],
  [
    "leaves the menu to a person who is there",
    { ...RECOVER, ...MENU, session: { ...limited(), attended: NOW } },
    0,
    { reason: "attended" },
  ],
  ["lets the client continue by itself", WAITING, 100, { reason: "backoff", nextAt: at(102) }],
  ["prompts a client that has not", WAITING, 102, { action: "prompt" }],
])("at a usage limit the nudge %s", (_, facts, minutes, expected) => {
  expect(decideNudge(factsWith({ session: limited(), ...facts }), at(minutes))).toMatchObject(expected);
});

/** Runs the watchdog at each `[minutes, facts]`, and gives the advice of the message that each run queues. */
function advised(...runs) {
  let alerts = NO_ALERTS;
  return runs.map(([minutes, facts]) => {
    ({ alerts } = decideWatchdog(factsWith({ session: limited(), ...facts }), healthWith(), alerts, at(minutes)));
    return /Next: (.*)/.exec(alerts.outbox.find((message) => message.at === at(minutes))?.text)?.[1];
  });
}

const [NOTHING, PRESS_ESC, LOOK] = [/^Nothing/, /needs a person.*Esc/, /^Open the agent's terminal/].map((words) =>
  expect.stringMatching(words),
);

test.each([
  ["an idle agent", IDLE, NOTHING],
  ["a menu that will be closed", { ...RECOVER, ...MENU }, NOTHING],
  ["a draft and an open inbox", { agent: agentThatIs("draft"), inbox: { state: "open", typedAt: 0 } }, NOTHING],
  ["a menu that will not", MENU, PRESS_ESC],
  ["another dialog", { ...RECOVER, agent: agentThatIs("dialog") }, expect.stringMatching(/^See to .* is dialog/)],
  ["an agent that nobody restarts", { agent: agentThatIs("gone") }, expect.stringMatching(/^See to .* is gone/)],
])("the advice at a usage limit with %s", (_, facts, advice) => {
  expect(advised([0, facts], [1, facts])).toEqual([advice, undefined]);
});

test("a menu that opens after the advice to wait is told at once, and again if it outlasts the reset", () => {
  const heard = advised([0, IDLE], [1, MENU], [109, MENU], [110, MENU], [111, MENU]);
  expect(heard).toEqual([NOTHING, PRESS_ESC, undefined, PRESS_ESC, undefined]);
});

test("a screen that is caught as its menu closes is not told as an obstacle", () => {
  const session = limited({ at: NOW });
  const closing = { ...RECOVER, session, agent: agentThatIs("unknown") };
  expect(advised([0, closing], [0.25, { ...closing, ...IDLE }])).toEqual([undefined, NOTHING]);
});

test("a refusal that follows the advice to wait is told at once", () => {
  const refused = { ...IDLE, session: limited({ kind: "refused" }) };
  expect(advised([0, IDLE], [1, refused], [2, refused])).toEqual([NOTHING, expect.stringMatching(/login/), undefined]);
});

test("the advice to wait for a limit that names no end is followed up", () => {
  const facts = { ...IDLE, session: limited({ resets: undefined }) };
  expect(advised([0, facts], [308, facts], [309, facts])).toEqual([expect.stringMatching(/^Wait/), undefined, LOOK]);
});

test("a long first turn after the reset is no failure to heal, until it outlasts the watchdog", () => {
  const working = { agent: agentThatIs("working"), session: { ...limited(), turn: { state: "running", at: at(100) } } };
  expect(advised([0, IDLE], [159, working], [160, working])).toEqual([NOTHING, undefined, LOOK]);
});
