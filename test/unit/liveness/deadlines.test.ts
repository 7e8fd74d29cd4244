import { expect, test } from "vitest";
import { deadlinesOf, timelineOf } from "../../../src/liveness/deadlines.ts";
import { asleep, at, factsWith, failedTurn, lockWith, NOW } from "../../support/facts.ts";

const armed = (fresh) => ({ id: "s", armed: { fresh, wakes: [{ at: at(5), prompt: "" }] } });
const started = (cycle) => ({ times: [], latest: { at: at(-0.5), cycle } });

test.each([
  ["no cycle, and never watched", { last: undefined }, "first-cycle", 0],
  ["no cycle since the first watch", { last: undefined, firstWatchedAt: at(-10) }, "silence", 40],
  ["no wake was promised", { last: { at: at(-1) } }, "silence", 49],
  ["the promise is beyond the limit", { last: { at: at(-1), dueAt: at(90) } }, "silence", 49],
  ["a promised wake", {}, "due", 12],
  ["an armed wake outranks the promise", { session: armed(true) }, "due", 7],
  ["a wake armed before the last cycle does not", { session: armed(false) }, "due", 12],
  ["the agent exited", { session: { id: "s", unarmed: at(-1) } }, "lost-wake", 1],
  ["the lock's agent is gone", { lock: lockWith({ agent: "gone" }) }, "abandoned-cycle", -3],
  ["a held lock adds none", { lock: lockWith() }, "due", 12],
  ["a start since the last cycle", { restarts: started(1) }, "new-agent", -0.5],
  ["a start before it adds none", { restarts: started(0) }, "due", 12],
  ["a boot since the last cycle", { timeJump: { kind: "boot", at: at(-0.5) } }, "new-agent", -0.5],
  ["a suspend adds none", { timeJump: { kind: "resume", at: at(-0.5) } }, "due", 12],
  ["a failed turn", { session: failedTurn() }, "retry", 1],
  ["the third in a row", { session: failedTurn({ times: 3 }) }, "retry", 7],
  ["a usage limit", { session: failedTurn({ kind: "plan-limit", resets: at(200) }) }, "retry", 200],
  ["a refusal", { session: failedTurn({ kind: "refused" }) }, "retry", 59],
  ["an earlier agent's failure adds none", { session: failedTurn(), restarts: started(1) }, "new-agent", -0.5],
  ["systemd has handed the clock back", { ...asleep(), settings: factsWith().settings }, "clock-changed", -5],
  ["a sleep", asleep(), "roll-call", 842],
  ["work that waits", asleep({ workSince: at(-1) }), "work", 1],
  [
    "a restart in a sleep adds none",
    asleep({ restarts: started(1), session: { id: "s", unarmed: NOW } }),
    "roll-call",
    842,
  ],
  ["a boot in a sleep adds none", asleep({ timeJump: { kind: "boot", at: NOW } }), "roll-call", 842],
  ["a sleeping bot's launch", asleep({ last: undefined, cycles: 0, restarts: started(0) }), "first-cycle", -0.5],
])("the first deadline: %s", (_, changes, reason, minutes) => {
  expect(deadlinesOf(factsWith(changes), NOW)[0]).toEqual({ reason, at: at(minutes) });
  expect(timelineOf(factsWith(changes), NOW).overdueAt).toBe(at(minutes));
});

test.each([
  ["a healthy loop", {}, { outageAt: at(59), recoveredAt: at(-1), paused: false, gaveUp: false }],
  ["a missed wake", { last: { at: at(-20), dueAt: at(-10) } }, { stoppedAt: at(-10) }],
  ["an extended cycle", { lock: lockWith({ progress: { extendedUntil: at(300) } }) }, { outageAt: at(300) }],
  ["a cycle that still has its lock", { lock: lockWith() }, { recoveredAt: undefined }],
  ["a pause", { pause: { since: at(-9), until: at(5) } }, { paused: true, outageAt: at(65), alertsHeldUntil: at(7) }],
  ["a suspend", { timeJump: { kind: "resume", at: at(-1) } }, { alertsHeldUntil: at(9) }],
  ["a person's prompt", { session: { id: "s", attended: at(-4) } }, { attendedUntil: at(6) }],
  ["restarts", { restarts: { times: [at(-61), at(-9)], gaveUp: NOW } }, { restarts: [at(-9)], gaveUp: true }],
  [
    "a sleep with no roll call",
    asleep({}, { loop: { roll_call_hours: 0 } }),
    { asleep: true, deadlines: [], outageAt: Infinity },
  ],
  ["work after a sleep", asleep({ workSince: at(-3) }), { asleep: false, outageAt: at(57), stoppedAt: at(-3) }],
  ["a sleep before the agent's clock", { ...asleep(), settings: factsWith().settings }, { outageAt: at(55) }],
])("the other times: %s", (_, changes, expected) => {
  expect(timelineOf(factsWith(changes), NOW)).toMatchObject(expected);
});
