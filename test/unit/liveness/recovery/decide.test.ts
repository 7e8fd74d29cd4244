import { expect, test } from "vitest";
import { decideNudge } from "../../../../src/liveness/nudge/decide.ts";
import { judgeProgress } from "../../../../src/liveness/stalls/judge.ts";
import { decideWatchdog } from "../../../../src/liveness/watchdog/decide.ts";
import { NO_ALERTS } from "../../../../src/state/alerts.ts";
import {
  agentThatIs,
  at,
  factsWith,
  healthWith,
  lockWith,
  NOW,
  promptAt,
  settingsWith,
} from "../../../support/facts.ts";

const STALLED = {
  settings: settingsWith({ runtime: { recover: true, restart: {} } }),
  last: { at: at(-20) },
  completedAt: at(-200),
  agentAlive: true,
  lock: lockWith({ started: at(-20), work: { state: "live" } }),
  session: { id: "s", turn: { state: "running", at: at(-20) } },
  agent: agentThatIs("working"),
  stall: { why: "command", since: at(-15), tool: "Bash", command: "make", items: ["ci:7"] },
};
const NO_RESTART = { settings: settingsWith({ runtime: { recover: true } }) };
const BACKGROUND = { stall: { ...STALLED.stall, why: "background" }, agent: agentThatIs("idle") };

/** The steps that were taken, each with its time in minutes. */
const after = (steps, more = {}) => ({
  recovery: Object.entries(steps).map(([name, minutes]) => ({ name, at: at(minutes), cycle: 1, stall: "", ...more })),
});
const ALL_TRIED = after({ interrupt: -90, resume: -70, fresh: -50 });

const step = (name) => ({ action: "recover", step: name });
const hold = (reason) => ({ action: "hold", reason });

test.each([
  ["a stall", {}, step("interrupt")],
  ["after Esc", after({ interrupt: -16 }), step("resume")],
  ["after a resume", after({ interrupt: -32, resume: -16 }), step("fresh")],
  ["just after a step", after({ interrupt: -1 }), { ...hold("stalled"), nextAt: at(1) }],
  ["after every step", ALL_TRIED, hold("stalled")],
  ["an hour after every step", after({ interrupt: -90, resume: -70, fresh: -60 }), step("interrupt")],
  ["after steps that a complete cycle followed", { ...ALL_TRIED, completedAt: at(-30) }, step("interrupt")],
  ["a background task", BACKGROUND, step("resume")],
  ["a background task, with no restart section", { ...BACKGROUND, ...NO_RESTART }, step("interrupt")],
  ["after Esc, with no restart section", { ...NO_RESTART, ...after({ interrupt: -16 }) }, hold("stalled")],
  ["at the restart limit", { restarts: { times: [at(-50), at(-40), at(-30)] } }, hold("stalled")],
  ["without the setting", { settings: settingsWith({ runtime: { restart: {} } }) }, hold("locked")],
  ["during a pause", { pause: { since: at(-1), until: null, reason: "" } }, hold("paused")],
  ["with a person there", { session: { id: "s", attended: at(-4) } }, hold("attended")],
  ["at a dialog", { agent: agentThatIs("dialog") }, hold("locked")],
  ["at a screen that cannot be read", { agent: agentThatIs("unknown") }, hold("locked")],
  ["an agent not looked at", { agent: undefined }, { action: "look" }],
  ["a quiet turn, which may have died", { agent: undefined, stall: undefined, progressAt: at(-2) }, { action: "look" }],
  [
    "once the turn has ended, however recent the last prompt",
    {
      ...after({ interrupt: 0 }, { ended: NOW }),
      stall: undefined,
      lock: undefined,
      agent: agentThatIs("idle"),
      unanswered: [promptAt(-16)],
    },
    { action: "prompt" },
  ],
])("the nudge: %s", (_, changes, expected) => {
  expect(decideNudge(factsWith({ ...STALLED, ...changes }), NOW)).toMatchObject(expected);
});

test.each([
  ["a step is left", after({ interrupt: -16 }), []],
  ["every step has failed", ALL_TRIED, ["stalled"]],
  ["the restart limit allows no step", { restarts: { times: [at(-50), at(-40), at(-30)] } }, ["stalled"]],
])("the operator hears of a stall only once recovery has failed: %s", (_, changes, causes) => {
  const facts = factsWith({ ...STALLED, ...changes });
  const { alerts } = decideWatchdog(facts, healthWith(), NO_ALERTS, NOW);
  expect(decideWatchdog(facts, healthWith(), alerts, at(2)).opened.map(({ cause }) => cause)).toEqual(causes);
});

test.each([
  ["idle", {}, "died"],
  ["working", {}, undefined],
  ["idle", { settings: settingsWith() }, undefined],
])("a turn that has been quiet for a grace period while its agent is %s (%#)", (state, changes, why) => {
  const facts = factsWith({ ...STALLED, agent: agentThatIs(state), ...changes });
  expect(judgeProgress(facts, { trails: [{ progressAt: at(-2) }], commands: [] }, NOW).stall?.why).toBe(why);
});

test.each([
  ["draft", true, { action: "prompt", byInbox: true }],
  ["draft", false, hold("active")],
  ["idle", true, hold("active")],
])("a wake that is due, with the agent %s, and the last prompt by inbox: %s", (state, byInbox, expected) => {
  const facts = factsWith({
    last: { at: at(-9), dueAt: NOW },
    cycles: 2,
    lastPrompt: { ...promptAt(-10), byInbox },
    agent: agentThatIs(state),
    inbox: { state: "open", typedAt: at(-30) },
  });
  expect(decideNudge(facts, NOW)).toMatchObject(expected);
});
