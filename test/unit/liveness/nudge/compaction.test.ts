import { expect, test } from "vitest";
import { decideNudge } from "../../../../src/liveness/nudge/decide.ts";
import { agentThatIs, at, factsWith, lockWith, NOW, OVERDUE, settingsWith } from "../../../support/facts.ts";

const base = settingsWith();
const settingsOn = (clock) => ({ ...base, loop: { ...base.loop, clock, compact_above_tokens: 1000 } });
const turn = (state, minutes, more = {}) => ({ session: { id: "s", turn: { state, at: at(minutes) }, ...more } });
const LARGE = {
  settings: settingsOn("agent"),
  context: 1001,
  cycles: 2,
  agent: agentThatIs("idle"),
  ...turn("ended", -3),
};
const [COMPACT, HOLD] = [{ action: "compact" }, { action: "hold" }];

test.each([
  ["a rested agent", {}, COMPACT],
  ["a sleeping agent", { settings: settingsOn("systemd") }, COMPACT],
  ["an agent not looked at", { agent: undefined }, { action: "look" }],
  ["a short rest", turn("ended", -1), { ...HOLD, nextAt: at(2) }],
  ["no setting", { settings: base }, HOLD],
  ["a context at the limit", { context: 1000 }, HOLD],
  ["a context of unknown size", { context: undefined }, HOLD],
  ["background work", turn("background", -9), HOLD],
  ["a person", turn("ended", -9, { attended: at(-9) }), HOLD],
  ["a draft", { agent: agentThatIs("draft") }, HOLD],
  ["a dialog", { agent: agentThatIs("dialog") }, HOLD],
  ["an open cycle", { lock: lockWith() }, HOLD],
  ["a pause", { pause: { since: at(-9), until: null, reason: "" } }, HOLD],
  ["a spent budget", { budget: { stop: { since: at(-9), until: at(9) } } }, HOLD],
  ["an overdue loop", OVERDUE, { action: "prompt" }],
  ["no cycle since the last one", { compacted: { at: at(-999), cycle: 2 } }, HOLD],
  ["one in the cooldown", { compacted: { at: at(-25), cycle: 1 } }, { ...HOLD, nextAt: at(5) }],
  ["one before the cooldown and a cycle", { compacted: { at: at(-30), cycle: 1 } }, COMPACT],
])("compaction and %s", (_, changes, decision) => {
  expect(decideNudge(factsWith({ ...LARGE, ...changes }), NOW)).toMatchObject(decision);
});
