import { expect, test } from "vitest";
import { decideNudge } from "../../../../src/liveness/nudge/decide.ts";
import { NO_WAKES } from "../../../../src/state/wakes.ts";
import {
  agentThatIs,
  asleep,
  at,
  factsWith,
  failedTurn,
  lockWith,
  NOW,
  OVERDUE,
  promptAt,
  settingsWith,
} from "../../../support/facts.ts";

const IDLE = { ...OVERDUE, agent: agentThatIs("idle") };
const WAKE = { wakes: { ...NO_WAKES, asked: 1 }, agent: agentThatIs("idle") };
const SPENT = { ...WAKE, wakes: { ...WAKE.wakes, spent: [{ at: at(-55) }, { at: at(-5) }] } };
const RESTARTABLE = { settings: settingsWith({ runtime: { restart: { kind: "claude" } } }) };
const GONE = { ...RESTARTABLE, agent: agentThatIs("gone") };

const idleWith = (changes) => asleep({ agent: agentThatIs("idle"), ...changes });

const hold = (reason, minutes?) => ({ action: "hold", reason, nextAt: minutes && at(minutes) });
const prompt = (kind) => ({ action: "prompt", kind });

test.each([
  ["a healthy loop", {}, hold("active", 12)],
  ["a pause", { ...IDLE, pause: { since: at(-9), until: at(5), reason: "" } }, hold("paused", 5)],
  ["a pause with no end", { ...IDLE, pause: { since: at(-9), until: null, reason: "" } }, hold("paused")],
  ["a person at the terminal", { ...IDLE, session: { id: "s", attended: at(-4) } }, hold("attended", 6)],
  ["an open cycle", { ...IDLE, lock: lockWith() }, hold("locked", 2)],
  ["a failed turn", { ...IDLE, session: failedTurn() }, hold("backoff", 1)],
  ["a rebase in the checkout", { ...IDLE, otherWriter: "a rebase" }, hold("git", 2)],
  ["a rebase with nothing due", { otherWriter: "a rebase" }, hold("active", 12)],
  ["an unanswered nudge", { ...IDLE, unanswered: [promptAt(-6)] }, hold("cooldown", 24)],
  ["an unanswered wake", { ...IDLE, unanswered: [promptAt(-1, "wake")] }, hold("cooldown", 4)],
  ["the hour's wakes used up", SPENT, hold("wake-limit", 5)],
  ...["working", "launching", "dialog", "draft", "unknown", "gone", "down", "unreachable"].map((state) => [
    `overdue, and the agent is ${state}`,
    { ...OVERDUE, agent: agentThatIs(state) },
    hold(state, 2),
  ]),

  ["overdue, and the agent not looked at", OVERDUE, { action: "look" }],
  ["an agent that could be restarted, not looked at", RESTARTABLE, { action: "look" }],

  ["overdue and idle", IDLE, prompt("nudge")],
  ["a failed turn whose retry is due", { ...IDLE, session: failedTurn({ at: at(-2) }) }, prompt("nudge")],
  ["a wake", WAKE, prompt("wake")],
  ["a wake during a nudge's long cooldown", { ...WAKE, ...OVERDUE, unanswered: [promptAt(-6)] }, prompt("wake")],

  ["a sleep, until the roll call", asleep(), hold("asleep", 840)],
  ["a sleep with no roll call", asleep({}, { loop: { roll_call_hours: 0 } }), hold("asleep")],
  ["a wake with no work", asleep(WAKE), hold("asleep", 840)],
  [
    "an agent restarted in its sleep",
    idleWith({ restarts: { times: [NOW], latest: { at: NOW, cycle: 1 } } }),
    hold("asleep", 840),
  ],
  ["an exit, while the process lives", asleep({ session: { id: "s", exited: true, unarmed: NOW } }), hold("asleep", 2)],
  ["work", idleWith({ workSince: NOW }), prompt("wake")],
  [
    "work that was prompted for",
    idleWith({ workSince: at(-2), unanswered: [promptAt(-1, "wake")] }),
    hold("cooldown", 4),
  ],
  ["work after an unanswered roll call", idleWith({ workSince: NOW, unanswered: [promptAt(-6)] }), prompt("wake")],
  ["work past the hour's wakes", asleep({ ...SPENT, workSince: at(-1) }), hold("wake-limit", 1)],
  ["the same, a grace period on", asleep({ ...SPENT, workSince: at(-2) }), prompt("nudge")],
  ["a roll call", idleWith({ last: { at: at(-1440) } }), prompt("nudge")],
  [
    "an agent gone in its sleep",
    asleep({ agent: agentThatIs("gone") }, { runtime: { restart: {} } }),
    { action: "restart" },
  ],

  ["a gone agent", GONE, { action: "restart" }],
  ["a runtime that is down", { ...GONE, agent: agentThatIs("down") }, { action: "restart" }],
  ["a gone agent whose process runs elsewhere", { ...GONE, ...OVERDUE, agentAlive: true }, hold("gone", 2)],
  ["two recent restarts", { ...GONE, restarts: { times: [at(-9), at(-1)] } }, hold("gone", 3)],
  ["three restarts in the hour", { ...GONE, restarts: { times: [at(-50), at(-40), at(-30)] } }, { action: "give-up" }],
  ["restarts given up", { ...GONE, ...OVERDUE, restarts: { times: [], gaveUp: at(-1) } }, hold("gone", 2)],
])("%s", (_, changes, expected) => {
  expect(decideNudge(factsWith(changes), NOW)).toMatchObject(expected);
});

test.each([
  ["a cooldown", { unanswered: [promptAt(-1)] }, prompt("nudge")],
  ["a backoff", { session: failedTurn() }, prompt("nudge")],
  ["nothing due", { last: { at: NOW } }, prompt("nudge")],
  ["a pause", { pause: { since: at(-9), until: null, reason: "" } }, { reason: "paused" }],
  ["a spent budget", { budget: { stop: { since: at(-9), until: at(9) } } }, { reason: "budget" }],
  ["a person", { session: { id: "s", attended: at(-4) } }, { reason: "attended" }],
  ["an open cycle", { lock: lockWith() }, { reason: "locked" }],
  ["a rebase", { otherWriter: "a rebase" }, { reason: "git" }],
  ...["working", "dialog", "draft", "unknown"].map((state) => [
    state,
    { agent: agentThatIs(state) },
    { reason: state },
  ]),
])("with force, %s", (_, changes, expected) => {
  expect(decideNudge(factsWith({ ...IDLE, ...changes }), NOW, true)).toMatchObject(expected);
});
