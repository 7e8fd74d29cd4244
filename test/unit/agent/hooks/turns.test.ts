import { describe, expect, test } from "vitest";
import { afterEvent } from "../../../../src/agent/hooks/turns.ts";
import { at, NOW } from "../../../support/facts.ts";

const WAKES = [{ at: at(5), prompt: "loop" }];
const EVENTS = {
  launch: { type: "launch" },
  prompt: { type: "prompt", byPerson: false },
  stop: { type: "stop", background: false },
  sleep: { type: "stop", background: false, wakes: WAKES },
  background: { type: "stop", background: true },
  failure: { type: "failure", kind: "refused", said: "401" },
  interrupt: { type: "interrupt" },
  exit: { type: "exit" },
};

const inCycle = (work, more = {}) => ({
  id: "s",
  turn: { state: "running", at: at(-1) },
  cycle: { serial: 1, work },
  ...more,
});

// Each row is an event, and then the turn's state, the work's state, the outage and the cycle whose items are parked.
describe.each([
  {
    name: "in a cycle",
    session: inCycle({ state: "live" }),
    open: 1,
    rows: [
      ["launch", "ended", "over"],
      ["prompt", "running", "live"],
      ["stop", "ended", "over", "failed-turn"],
      ["sleep", "ended", "sleeping"],
      ["background", "background", "live"],
      ["failure", "ended", "over", "refused"],
      ["interrupt", "ended", "over", undefined, 1],
      ["exit", "ended", "over", "session-ended"],
    ],
  },
  {
    name: "in a cycle with background work",
    session: inCycle({ state: "live", background: true }),
    open: 1,
    rows: [
      ["launch", "ended", "over"],
      ["prompt", "running", "live"],
      ["stop", "ended", "over", "failed-turn"],
      ["sleep", "ended", "sleeping"],
      ["background", "background", "live"],
      ["failure", "ended", "live", "refused"],
      ["interrupt", "ended", "live"],
      ["exit", "ended", "over", "session-ended"],
    ],
  },
  {
    name: "in a cycle that has failed",
    session: inCycle({ state: "over", at: at(-1), kind: "failed-turn", why: "500" }),
    open: 1,
    rows: [
      ["launch", "ended", "over"],
      ["prompt", "running", "over"],
      ["stop", "ended", "over"],
      ["sleep", "ended", "over"],
      ["background", "background", "live"],
      ["failure", "ended", "over", "refused"],
      ["interrupt", "ended", "over"],
      ["exit", "ended", "over", "session-ended"],
    ],
  },
  {
    name: "after the cycle has ended",
    session: inCycle({ state: "live" }),
    open: undefined,
    rows: [
      ["launch", "ended", "live"],
      ["prompt", "running", "live"],
      ["stop", "ended", "live"],
      ["sleep", "ended", "live"],
      ["background", "background", "live"],
      ["failure", "ended", "live", "refused"],
      ["interrupt", "ended", "live"],
      ["exit", "ended", "live", "session-ended"],
    ],
  },
])("$name", ({ session, open, rows }) => {
  test.for(rows)("%s", ([event, turn, work, outage, park]) => {
    const after = afterEvent(session, EVENTS[event], open, NOW);
    const seen = [after.session.turn.state, after.session.cycle.work.state, after.outage?.kind, after.park];
    expect(seen).toEqual([turn, work, outage, park]);
  });
});

const limit = { kind: "plan-limit", said: "resets at noon" };
const failed = { failure: { ...limit, at: at(-9), first: at(-9), times: 1, resets: NOW } };

test.each([
  ["a person's prompt is attendance", {}, { type: "prompt", byPerson: true }, { attended: NOW }],
  ["the loop's prompt is not", {}, EVENTS.prompt, { attended: undefined }],
  ["a queued prompt begins no turn", {}, EVENTS.prompt, { turn: { at: at(-1) } }],
  ["a wake is armed", { unarmed: at(-9) }, EVENTS.sleep, { armed: { fresh: true, wakes: WAKES }, unarmed: undefined }],
  ["an exit loses it", { armed: { wakes: WAKES } }, EVENTS.exit, { armed: undefined, unarmed: NOW, exited: true }],
  ["a launch forgets a failure", failed, EVENTS.launch, { failure: undefined, unarmed: NOW }],
  ["so does a good turn", failed, EVENTS.stop, { failure: undefined }],
  [
    "a limit that outlasts its reset has none",
    failed,
    { type: "failure", ...limit, resets: at(1440) },
    { failure: { first: at(-9), times: 2, resets: undefined } },
  ],
])("%s", (_, before, event, expected) => {
  expect(afterEvent(inCycle({ state: "live" }, before), event, undefined, NOW).session).toMatchObject(expected);
});
