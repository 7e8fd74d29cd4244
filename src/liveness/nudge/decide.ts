import { describeClosed } from "../../clients/inbox.ts";
import type { AgentState } from "../../runtime/runtime.ts";
import { budgetStopEndsAt } from "../../state/budget.ts";
import { describeLock } from "../../state/lock.ts";
import { describePause, pauseEndsAt } from "../../state/pause.ts";
import { allowedAt, isWaiting } from "../../state/wakes.ts";
import { duration, MINUTE } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import { earliestAfter, MAX_RESTARTS, type Timeline, timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { decideRecovery, type Recover } from "../recovery/decide.ts";
import { exitSettlesAt } from "../sleep.ts";
import { compactAt } from "./compaction.ts";
import type { Prompt } from "./records.ts";
import { decideLimitMenu, ownContinueAwaitedUntil } from "./usage-limit.ts";

export type HoldReason =
  | "paused"
  | "budget"
  | "attended"
  | "backoff"
  | "stalled"
  | "active"
  | "asleep"
  | "locked"
  | "git"
  | "wake-limit"
  | "cooldown"
  | Exclude<AgentState, "idle">;

export interface Hold {
  action: "hold";
  reason: HoldReason;
  detail: string;
  /** When the answer could next change with nothing else happening. */
  nextAt?: number;
}

export type NudgeDecision =
  | Hold
  /** The answer depends on the agent, which has not been looked at. */
  | { action: "look" }
  | Recover
  | { action: "prompt"; kind: Prompt["kind"]; detail: string; byInbox?: boolean }
  | { action: "restart" | "give-up" | "interrupt" | "compact" | "close-menu"; detail: string };

/** With `force`, a prompt does not wait for its time. It still waits for all else. */
export function decideNudge(facts: Facts, now: number, force = false): NudgeDecision {
  const timeline = timelineOf(facts, now);
  const { agent } = facts;
  if (now < (facts.budget?.cutOff?.ranOnAt ?? -Infinity) + timeline.grace) {
    if (!agent) return { action: "look" };
    if (agent.state === "working") return { action: "interrupt", detail: "its turn ran on past the budget" };
  }
  if (facts.pause && timeline.paused) {
    return hold("paused", describePause(facts.pause, facts.settings), earliestAfter(now, [pauseEndsAt(facts.pause)]));
  }
  if (now < timeline.attendedUntil)
    return hold("attended", "a person is working with the agent", timeline.attendedUntil);
  const recovery = decideRecovery(facts, timeline, now);
  if (recovery) return recovery;
  const atMenu = decideLimitMenu(facts, timeline);
  if (atMenu) return atMenu;
  const decided = decidePrompt(facts, timeline, now, force);
  const rests = decided.action === "hold" && (decided.reason === "active" || decided.reason === "asleep");
  const compactionAt = rests ? compactAt(facts, timeline) : Infinity;
  const compacts = now >= compactionAt;
  const wanted = rests ? { ...decided, nextAt: earliestAfter(now, [decided.nextAt, compactionAt]) } : decided;
  // The process of the last cycle may be running outside the runtime, and there must never be a second agent.
  const mayRestart = facts.settings.runtime.restart !== undefined && !timeline.gaveUp && !facts.agentAlive;
  if (!agent) return wanted.action === "prompt" || mayRestart || compacts ? { action: "look" } : wanted;
  if (mayRestart && (agent.state === "gone" || agent.state === "down"))
    return decideRestart(agent.state, agent.detail, timeline, now);
  if (compacts && agent.state === "idle")
    return { action: "compact", detail: `its context holds ${facts.context} tokens` };
  if (wanted.action === "hold" || agent.state === "idle") return wanted;
  const { inbox } = facts;
  if (!inbox) return hold(agent.state, agent.detail, now + timeline.grace);
  if (inbox.state === "closed")
    return hold(agent.state, `${agent.detail}; ${describeClosed(inbox)}`, now + timeline.grace);
  const leftAt = inbox.typedAt + timeline.grace;
  if (now < leftAt) return hold(agent.state, `${agent.detail}, and someone has just typed there`, leftAt);
  return { ...wanted, detail: `${wanted.detail}; by its inbox, since ${agent.detail}`, byInbox: true };
}

/** Whether a wake is held by something that may end at any moment, and so is worth watching for. */
export function isWakeBlocked(facts: Facts, now: number): boolean {
  const timeline = timelineOf(facts, now);
  const { paused, budgetSpent, attendedUntil, failure, overdueAt } = timeline;
  const heldByTime =
    paused ||
    budgetSpent ||
    now < attendedUntil ||
    (failure && now < overdueAt) ||
    allowedAt(facts.wakes, facts.settings, now) > now;
  return wantsWake(facts, timeline) && !heldByTime;
}

/** Whether a cycle is wanted at once. On systemd's clock only work wants one, until the agent has been told of it. */
function wantsWake({ settings, wakes, workSince }: Facts, { prompts }: Timeline): boolean {
  if (settings.loop.clock === "agent") return isWaiting(wakes);
  return workSince !== undefined && (isWaiting(wakes) || prompts.every(({ at }) => at < workSince));
}

/** Decides from everything except the agent's state. */
function decidePrompt(
  facts: Facts,
  timeline: Timeline,
  now: number,
  force: boolean,
): Hold | Extract<NudgeDecision, { action: "prompt" }> {
  const { lock, nudgeDueAt, grace } = timeline;
  if (timeline.budgetSpent) {
    const until = budgetStopEndsAt(facts.budget);
    return hold("budget", `the day's budget is spent until ${localTime(until, facts.settings.timezone)}`, until);
  }
  if (lock.state === "held") {
    // Its process may die at any time, and nothing would tell us.
    return hold("locked", `${describeLock(lock.lock)} is open`, Math.min(lock.heldUntil, now + grace));
  }
  if (force) {
    if (facts.otherWriter) return hold("git", facts.otherWriter, now + grace);
    return { action: "prompt", kind: "nudge", detail: "the operator asked for it" };
  }
  if (timeline.failure && now < nudgeDueAt) {
    return hold(
      "backoff",
      `the last turn failed (${timeline.failure.kind}); the next try is in ${duration(nudgeDueAt - now)}`,
      nudgeDueAt,
    );
  }
  const continuedBy = ownContinueAwaitedUntil(facts, timeline);
  if (now < continuedBy) return hold("backoff", "the client is about to continue by itself", continuedBy);
  const silence = facts.last
    ? `the last cycle was ${duration(now - facts.last.at)} ago`
    : "there has been no cycle yet";
  if (timeline.asleep) {
    return hold("asleep", `no work waits; ${silence}`, earliestAfter(now, [nudgeDueAt, exitSettlesAt(facts)]));
  }
  const work = facts.workSince !== undefined && `work has waited ${duration(Math.max(0, now - facts.workSince))}`;
  const rollCall = timeline.deadlines[0]?.reason === "roll-call" && `a roll call is due: ${silence}`;
  const wakeAllowedAt = wantsWake(facts, timeline) ? allowedAt(facts.wakes, facts.settings, now) : Infinity;
  const nudgeAt = Math.max(nudgeDueAt, cooldownUntil(facts, timeline, "nudge"));
  const wakeAt = Math.max(wakeAllowedAt, cooldownUntil(facts, timeline, "wake"));
  // The cycle would only be told to wait, and the prompt's cooldown would outlast the operation.
  if (facts.otherWriter && now >= Math.min(nudgeAt, wakeAt)) return hold("git", facts.otherWriter, now + grace);
  if (now >= nudgeAt) return { action: "prompt", kind: "nudge", detail: work || rollCall || silence };
  if (now >= wakeAt) return { action: "prompt", kind: "wake", detail: work || "a wake was asked for" };

  const nextAt = Math.min(nudgeAt, wakeAt);
  if (now >= nudgeDueAt || now >= wakeAllowedAt || (work && !wantsWake(facts, timeline))) {
    return hold("cooldown", `the last prompt is unanswered; ${duration(nextAt - now)} to wait`, nextAt);
  }
  if (!wantsWake(facts, timeline)) return hold("active", `the loop is not quiet: ${silence}`, nextAt);
  return hold("wake-limit", `the hour's ${facts.settings.liveness.max_wakes_per_hour} wakes are used up`, nextAt);
}

/** The long cooldown applies between two nudges. If either prompt is a wake, the short one applies. */
function cooldownUntil({ settings: { liveness } }: Facts, { prompts }: Timeline, nextKind: Prompt["kind"]): number {
  const { nudge_cooldown_minutes: long, wake_cooldown_minutes: short } = liveness;
  return Math.max(
    0,
    ...prompts.map(({ at, kind }) => at + (kind === "nudge" && nextKind === "nudge" ? long : short) * MINUTE),
  );
}

function decideRestart(
  state: "gone" | "down",
  detail: string,
  { restarts, grace }: Timeline,
  now: number,
): NudgeDecision {
  const restartAt = (restarts.at(-1) ?? -Infinity) + grace * 2 ** (restarts.length - 1);
  if (restarts.length >= MAX_RESTARTS) return { action: "give-up", detail };
  if (now < restartAt) return hold(state, `${detail}; the next restart is in ${duration(restartAt - now)}`, restartAt);
  return { action: "restart", detail };
}

function hold(reason: HoldReason, detail: string, nextAt: number | undefined): Hold {
  return { action: "hold", reason, detail, nextAt };
}
