import { expect, test } from "vitest";
import { decideWatchdog } from "../../../../src/liveness/watchdog/decide.ts";
import { NO_ALERTS } from "../../../../src/state/alerts.ts";
import { NO_WAKES } from "../../../../src/state/wakes.ts";
import {
  agentThatIs,
  asleep,
  at,
  factsWith,
  failedTurn,
  healthWith,
  lockWith,
  NOW,
  OVERDUE,
  promptAt,
  settingsWith,
} from "../../../support/facts.ts";

const decide = (facts, health = {}, alerts = {}, now = NOW) =>
  decideWatchdog(factsWith(facts), healthWith(health), { ...NO_ALERTS, ...alerts }, now);

const SILENT = { last: { at: at(-70) }, completedAt: at(-70) };
const PAUSED = { pause: { since: at(-1), until: at(15), reason: "" } };
const overdueAnd = (state) => ({ ...OVERDUE, agent: agentThatIs(state) });
const UNCHECKED = { lastCheck: { at: at(-15), dueAt: at(-5) } };
const streak = (times) => ({ since: at(-5), times, error: "no" });

test.each([
  ["a healthy loop", {}, {}, 12],
  ["an overdue loop that is about to be nudged", overdueAnd("idle"), {}, 2],
  ["an overdue loop whose agent works", overdueAnd("working"), {}, 2],
  ["a draft during a cycle", { ...overdueAnd("draft"), lock: lockWith() }, {}, 2],
  ["a dialog with a person at it", { ...overdueAnd("dialog"), session: { id: "s", attended: NOW } }, {}, 2],
  ["one failed turn", { session: failedTurn() }, {}, 1],
  ["settings that were just saved", {}, { settingsSavedAt: at(-1) }, 2],
  ["a long sleep", asleep({ agentAlive: true }), {}, 842],
  ["a draft in a sleep", asleep({ agent: agentThatIs("draft") }), {}, 842],
  ["a roll call that was just sent", asleep({ last: { at: at(-1440) }, unanswered: [promptAt(0)] }), {}, 2],
  ["a check that a cycle holds up", asleep({ ...UNCHECKED, lock: lockWith() }), {}, 2],
])("nothing is found in %s", (_, facts, health, minutes) => {
  expect(decide(facts, health)).toMatchObject({ findings: [], alerts: NO_ALERTS, send: [], nextAt: at(minutes) });
});

const twoWakes = { id: "s", armed: { fresh: false, wakes: [{ prompt: "" }, { prompt: "" }] } };

test.each([
  ["silent", SILENT, {}, 0],
  ...["dialog", "draft", "gone", "down", "unreachable", "unknown"].map((state) => [state, overdueAnd(state), {}, 2]),
  ["disk", { ...OVERDUE, unwritable: "is full" }, {}, 2],
  ["git", { ...OVERDUE, otherWriter: "a rebase" }, {}, 2],
  ["unanswered", { ...OVERDUE, unanswered: [promptAt(-1)] }, {}, 1],
  ["restart-limit", { restarts: { times: [], gaveUp: NOW } }, {}, 0],
  ["plan-limit", { session: failedTurn({ kind: "plan-limit" }) }, {}, 0],
  ["refused", { session: failedTurn({ kind: "refused" }) }, {}, 0],
  ["failed-turn", { session: failedTurn({ times: 2 }) }, {}, 3],
  ["extra-wakes", { session: twoWakes }, {}, 2],
  ["wake-limit", { wakes: { ...NO_WAKES, limited: { at: NOW, source: "disk" } } }, {}, 0],
  ["parked", {}, { parked: [{ key: "a", at: at(-1), why: "it failed" }] }, 1],
  ["input-failing", {}, { inputs: [{ input: "mail", ...streak(2) }] }, 15],
  ["input-failing", {}, { commit: streak(2) }, 15],
  ["push-failing", {}, { push: streak(2) }, 15],
  ["drift", {}, { units: [{ key: "drift", cause: "drift", title: "", detail: "", advice: "" }] }, 20],
  ["state-damaged", {}, { damage: { detail: "", advice: "" } }, 0],
  ["channel-lost", {}, { lostChannels: [{ name: "chat", path: "/chat", lost: "is missing" }] }, 2],
  ["settings-invalid", {}, { settingsFault: "no name" }, 2],
  ...["gone", "down", "dialog"].map((state) => [state, asleep({ agent: agentThatIs(state) }), {}, 2]),
  ["draft", asleep({ workSince: at(-2), agent: agentThatIs("draft") }), {}, 2],
  ["unanswered", asleep({ last: { at: at(-1442) }, unanswered: [promptAt(-2)] }), {}, 2],
  ["silent", asleep({ workSince: at(-60) }), {}, 0],
  ["checks-stopped", asleep(UNCHECKED), {}, 2],
  ["checks-stopped", asleep(UNCHECKED), { checking: true }, 60],
])("open: %s (row %#) becomes an incident on time, and no sooner", (cause, facts, health, minutes) => {
  const first = decide(facts, health);
  expect(first.findings).toMatchObject([{ cause }]);
  const early = minutes > 0 ? decide(facts, health, first.alerts, at(minutes) - 1).opened : [];
  expect(early).toEqual([]);
  expect(minutes > 0 ? first.nextAt : 0).toBeLessThanOrEqual(at(minutes));
  const due = minutes > 0 ? decide(facts, health, first.alerts, at(minutes)) : first;
  expect(due).toMatchObject({ opened: [{ cause }], alerts: { outbox: [{ event: "alert", cause }] }, send: ["chat"] });
});

test.each([
  ["a pause", { ...PAUSED }, { damage: { detail: "", advice: "" } }, 15],
  ["the first minutes after a suspend", { ...SILENT, timeJump: { kind: "resume", at: at(-9) } }, {}, 1],
  ["a single failure", {}, { push: { ...streak(1), since: at(-999) } }, 12],
])("open: %s opens nothing", (_, facts, health, minutes) => {
  expect(decide(facts, health)).toMatchObject({ findings: [{}], opened: [], send: [], nextAt: at(minutes) });
});

const REMINDING = { ...SILENT, settings: settingsWith({ liveness: { remind_minutes: 30 } }) };
const loopIncident = { ...decide(SILENT).opened[0], spoken: at(-10), told: ["chat"] };
const RAN = { ...REMINDING, last: { at: at(-1) }, uncommitted: true };

test.each([
  ["close: a complete cycle", {}, {}, ["recovery"]],
  ["close: a finding that is gone", {}, { key: "push" }, ["recovery"]],
  ["close: not while the cycle has its lock", { lock: lockWith() }, {}, []],
  ["close: not for a cycle that is incomplete", { completedAt: at(-70) }, {}, []],
  ["close: not for a change of cause", { ...SILENT, agent: agentThatIs("dialog") }, {}, []],
  ["remind: when it is time", REMINDING, { spoken: at(-30) }, ["reminder"]],
  ["remind: not before", REMINDING, { spoken: at(-29) }, []],
  ["remind: not when only the commits fail", RAN, { spoken: at(-30) }, []],
  ["remind: not during a pause", { ...REMINDING, ...PAUSED }, { spoken: at(-30) }, []],
  ["remind: an alert when it has not healed", SILENT, { healsBy: NOW }, ["alert"]],
  ["remind: not while it may heal", SILENT, { healsBy: at(1) }, []],
  [
    "remind: an alert when it cannot heal",
    { ...SILENT, restarts: { times: [], gaveUp: NOW } },
    { healsBy: at(1) },
    ["alert"],
  ],
  ["remind: an alert when nobody has heard", SILENT, { told: [] }, ["alert"]],
])("%s", (_, facts, incident, events) => {
  const { alerts, closed, opened } = decide(facts, {}, { open: [{ ...loopIncident, ...incident }] });
  expect(alerts.outbox.map(({ event }) => event)).toEqual(events);
  expect([closed.length, alerts.open.length, opened.length]).toEqual(events[0] === "recovery" ? [1, 0, 0] : [0, 1, 0]);
});

const message = { id: 1, event: "alert", incident: "i", cause: "silent", text: "", at: NOW, deliveries: {} };
const retry = { state: "retry", attempts: 1, at: at(1), error: "no" };

test.each([
  ["to each script", {}, {}, ["chat", "mail"], 12],
  ["not to one that has it", {}, { deliveries: { chat: { state: "sent" } } }, ["mail"], 12],
  ["later to one that failed", {}, { deliveries: { chat: retry } }, ["mail"], 1],
  ["no alert during a pause", PAUSED, {}, [], 15],
  ["a recovery during a pause", PAUSED, { event: "recovery" }, ["chat", "mail"], 15],
])("send: %s", (_, facts, changes, send, minutes) => {
  const decision = decide(facts, { channels: ["chat", "mail"] }, { outbox: [{ ...message, ...changes }] });
  expect(decision).toMatchObject({ send, nextAt: at(minutes) });
});

const DEAD = asleep({ agent: agentThatIs("gone") });

test.each([
  ["a dead agent is back", DEAD, { agent: agentThatIs("idle") }, 1],
  ["it is still starting", DEAD, { agent: agentThatIs("launching") }, 0],
  ["it is back, but work waits", DEAD, { agent: agentThatIs("idle"), workSince: at(2) }, 0],
  ["checks run again", asleep(UNCHECKED), { lastCheck: { at: at(3), dueAt: at(13) } }, 1],
  ["only a cycle has run", asleep(UNCHECKED), { lock: lockWith(), last: { at: at(3) } }, 0],
])("close, on systemd's clock: %s", (_, trouble, changes, closed) => {
  const { alerts } = decide(trouble, {}, decide(trouble).alerts, at(2));
  expect(alerts.open).toHaveLength(1);
  expect(decide({ ...trouble, ...changes }, {}, alerts, at(3)).closed).toHaveLength(closed);
});
