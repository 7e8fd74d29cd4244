import { expect, test } from "vitest";
import { judgeLock } from "../../../src/state/lock.ts";
import { at, lockWith, NOW, settingsWith } from "../../support/facts.ts";

const held = (minutes) => ({ state: "held", heldUntil: at(minutes) });
const abandoned = (kind, why) => ({ state: "abandoned", kind, why: expect.stringContaining(why) });
const LIVE = { started: at(-60), work: { state: "live" } };
const over = (minutes) => ({ work: { state: "over", at: at(minutes), kind: "session-ended", why: "it exited" } });

test.each([
  ["no lock", undefined, { state: "free" }],
  ["a recent one", {}, held(40)],
  ["cycle begin still runs", { beginCommand: "alive" }, held(40)],
  ["its turn sleeps", { work: { state: "sleeping" } }, held(40)],
  ["an extended one", { started: at(-60), progress: { extendedUntil: at(9) } }, held(9)],
  ["a running turn of a live agent", LIVE, held(Infinity)],
  ["a running turn of an agent out of sight", { ...LIVE, agent: "unknown" }, held(23 * 60)],
  ["its turn has just ended", over(-1), held(1)],
  ["its turn ended a grace period ago", over(-2), abandoned("session-ended", "it exited")],
  ["its turn ended in the future", over(1), abandoned("session-ended", "it exited")],
  ["an unreadable one", { unreadable: true }, abandoned("failed-turn", "unreadable")],
  ["its agent is gone", { ...LIVE, agent: "gone" }, abandoned("session-ended", "process 7 is gone")],
  ["cycle begin was killed", { beginCommand: "gone" }, abandoned("failed-turn", "cut short")],
  ["an old one", { started: at(-45) }, abandoned("failed-turn", "older than 45")],
  ["one from the future", { started: at(46) }, abandoned("failed-turn", "in the future")],
])("%s", (_, lock, expected) => {
  expect(judgeLock(lock && lockWith(lock), settingsWith(), NOW)).toMatchObject(expected);
});
