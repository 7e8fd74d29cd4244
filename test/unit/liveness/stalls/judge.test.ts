import { expect, test } from "vitest";
import { lastWork } from "../../../../src/liveness/stalls/commands.ts";
import { judgeProgress, workBeganAt } from "../../../../src/liveness/stalls/judge.ts";
import { trailOf } from "../../../../src/liveness/stalls/trail.ts";
import { decideWatchdog } from "../../../../src/liveness/watchdog/decide.ts";
import { NO_ALERTS } from "../../../../src/state/alerts.ts";
import { MINUTE } from "../../../../src/system/time.ts";
import {
  agentThatIs,
  at,
  factsWith,
  failedTurn,
  healthWith,
  lockWith,
  NOW,
  settingsWith,
} from "../../../support/facts.ts";

const call = (minutes, subject, tool = "Bash") => ({
  at: at(minutes),
  type: "call",
  id: subject || tool,
  tool,
  subject,
  input: subject,
});
const ran = (minutes, subject, outcome, tool) => [
  call(minutes, subject, tool),
  { at: at(minutes), type: "result", id: subject || tool, outcome },
  { at: at(minutes), type: "words" },
];
/** Does something every two minutes for the last half hour. */
const again = (rows) => Array.from({ length: 15 }, (_, index) => rows(2 * index - 30)).flat();
const command = (started, worked, more) => ({ pid: 1, startTicks: 1, startedAt: at(started), at: at(worked), ...more });

const session = (state = "running", more = {}) => ({ id: "s", turn: { state, at: at(-200) }, ...more });
const lock = (more) => lockWith({ started: at(-200), work: { state: "live" }, ...more });
const OLD_CYCLE = { last: { at: at(-200) }, completedAt: at(-210), session: session(), lock: lock() };
const HUNG = [call(-20, "make")];
const FAILING = again((minutes) => ran(minutes, "make", "failed"));
const GAVE_UP = [-40, -39, -38].flatMap((minutes) => ran(minutes, "curl", "failed"));
const POLLING = [...ran(-31, "make", "unchanged"), ...again((minutes) => ran(minutes, "", "unchanged", "poll"))];

function judge(rows, { commands = [], subagent, dialogAt, ...changes } = {}) {
  const facts = factsWith({ ...OLD_CYCLE, ...changes });
  const trails = [subagent, rows].filter(Boolean).map(trailOf);
  return { ...facts, ...judgeProgress(facts, { trails, commands, dialogAt }, NOW) };
}

test.each([
  ["a hung command", HUNG, {}, "command", "make", -20],
  ["one that once worked", HUNG, { commands: [command(-20, -16)] }, "command", "make", -16],
  ["one beside a call that returned", [...HUNG, ...ran(-19, "ls", "done")], {}, "command", "make", -19],
  ["a subagent's", [call(-30, "Explore", "Agent")], { subagent: HUNG }, "command", "make", -20],
  ["one after a subagent gave up on a call", HUNG, { subagent: GAVE_UP }, "command", "make", -20],
  ["one that is looked at again and again", POLLING, {}, "command", "make", -30],
  ["a hung model call", ran(-15, "ls", "done"), {}, "model", undefined, -15],
  ["one after an interrupted call", [...HUNG, { type: "prompt", at: at(-18) }], {}, "model", undefined, -18],
  ["a failing call", FAILING, {}, "repeating", "make", -28],
  ["one whose tries are busy", FAILING, { commands: [command(-1, 0)] }, "repeating", "make", -28],
  ["two in turn", again((m) => [...ran(m, "a", "failed"), ...ran(m, "b", "failed")]), {}, "repeating", "b", -28],
  ["a background task", ran(-20, "make", "running"), { session: session("background") }, "background", "make", -20],
  [
    "one whose turn gave up on a call",
    [...ran(-41, "make", "running"), ...GAVE_UP],
    { session: { id: "s", turn: { state: "background", at: at(-37) } } },
    "background",
    "make",
    -37,
  ],
  ["an extension that is over", HUNG, { lock: lock({ progress: { extendedUntil: NOW } }) }, "command", "make", -20],
])("%s is a stall", (_, rows, more, why, command, since) => {
  expect(judge(rows, more).stall).toMatchObject({ why, command, since: at(since) });
});

test.each([
  ["a command that has been quiet for less than the limit", [call(-14, "make")], {}],
  ["a busy build of three hours", [call(-180, "make")], { commands: [command(-180, -1)] }],
  ["a busy build that is looked at again and again", POLLING, { commands: [command(-31, -1)] }],
  ["its failure at last", [...POLLING, ...ran(-1, "", "failed", "poll")], {}],
  ["a failing check on a busy build", FAILING, { commands: [command(-40, -1)] }],
  [
    "a third try that is busy",
    [...ran(-60, "a", "failed"), ...ran(-59, "a", "failed"), call(-58, "a")],
    { commands: [command(-58, 0)] },
  ],
  ["a failing test between edits", again((m) => [...ran(m, "a.c", "done", "Edit"), ...ran(m, "make", "failed")]), {}],
  ["a new call after failing ones", [...FAILING, call(-1, "ls")], {}],
  ["a working subagent", [call(-100, "Explore", "Agent")], { subagent: ran(-1, "ls", "done") }],
  ["a dialog", HUNG, { agent: agentThatIs("dialog") }],
  ["a dialog that was just answered", HUNG, { dialogAt: at(-2) }],
  ["the wait for an approval", HUNG, { approvals: [{ expires: at(10) }] }],
  ["an approval that was just given", HUNG, { approvalEndedAt: at(-2) }],
  ["the wait for a usage limit", HUNG, { agent: agentThatIs("idle", { limit: "waiting" }) }],
  ["a pause", HUNG, { pause: { since: at(-30), until: null, reason: "" } }],
  ["a pause that has just ended", HUNG, { pause: { since: at(-30), until: at(-5), reason: "" } }],
  ["a suspend", HUNG, { timeJump: { kind: "suspend", at: at(-5) } }],
  ["a person at the terminal", HUNG, { session: session("running", { attended: at(-9) }) }],
  ["an extended cycle", HUNG, { lock: lock({ progress: { extendedUntil: at(1) } }) }],
  ["a turn that ended unseen outside a cycle", HUNG, { lock: undefined, agent: agentThatIs("draft") }],
])("%s is no stall", (_, rows, more) => {
  const { stall, sampleAt } = judge(rows, more);
  expect(stall).toBeUndefined();
  expect(sampleAt).toBeGreaterThan(NOW);
  expect(sampleAt).toBeLessThanOrEqual(at(3));
});

test.each([
  ["a turn that has ended", { session: session("ended"), lock: undefined }],
  ["a background task with no cycle", { session: session("background"), lock: undefined }],
  ["a failed turn", { session: session("ended", failedTurn()) }],
])("%s is not watched", (_, changes) => {
  expect(workBeganAt(factsWith({ ...OLD_CYCLE, ...changes }))).toBeUndefined();
});

test.each([
  ["nothing", { cpuTime: 500, bytesWritten: 9 }, -3],
  ["a runtime's timers", { cpuTime: 1500, bytesWritten: 9 }, -3],
  ["CPU", { cpuTime: 2500, bytesWritten: 9 }, 0],
  ["a byte of output", { cpuTime: 500, bytesWritten: 10 }, 0],
])("when a command last worked, after %s", (_, totals, minutes) => {
  const before = [command(-9, -3, { cpuTime: 500, bytesWritten: 9 })];
  expect(lastWork(before, [command(-9, 0, totals)], 3 * MINUTE)).toMatchObject([{ at: at(minutes) }]);
  expect(lastWork(before, [], 3 * MINUTE)).toEqual(before);
});

const RECOVER = { settings: settingsWith({ runtime: { recover: true } }) };
const cappedAt = (hours) => ({
  settings: settingsWith({ runtime: { recover: true }, liveness: { max_extend_hours: hours } }),
});
const BUSY = { commands: [command(-20, -1)] };
const watch = (facts, alerts = NO_ALERTS, now = NOW) => decideWatchdog(facts, healthWith(), alerts, now);

test.each([
  ["an old, busy turn", BUSY, ["silent"]],
  ["an old, busy turn with recovery", { ...BUSY, ...RECOVER }, []],
  ["a busy turn within the cap", { ...BUSY, ...cappedAt(4) }, []],
  ["a busy turn past the cap", { ...BUSY, ...cappedAt(3) }, ["silent"]],
  ["an old, stalled turn", {}, ["stalled"]],
  ["a stall that recovery has yet to mend", RECOVER, []],
])("the alerts for %s", (_, more, causes) => {
  expect(watch(judge(HUNG, more)).opened.map(({ cause }) => cause)).toEqual(causes);
});

test.each([
  ["a turn that died", { agent: agentThatIs("idle") }, { advice: expect.stringMatching(/ restart$/) }],
  [
    "restarts given up",
    { ...RECOVER, restarts: { times: [], gaveUp: at(-30) } },
    { tried: expect.stringMatching(/given up/) },
  ],
])("what a stall's alert says with %s", (_, more, finding) => {
  expect(watch(judge(HUNG, more)).findings).toMatchObject([finding]);
});

test("a stall that recovery never gets to is told", () => {
  const facts = judge(HUNG, RECOVER);
  expect(watch(facts, watch(facts).alerts, at(10)).opened).toMatchObject([{ cause: "stalled" }]);
});

test("a stall and the silence after it are one alert", () => {
  const { alerts } = watch(judge(HUNG));
  const later = watch(factsWith(OLD_CYCLE), alerts, at(1));
  expect(later).toMatchObject({
    findings: [{ cause: "silent" }],
    opened: [],
    alerts: { outbox: [{ cause: "stalled" }] },
  });
});

test("the watchdog runs again for the next sample", () => {
  expect(watch(judge([call(-14.5, "make")], RECOVER)).nextAt).toBe(at(0.5));
});
