import type { AgentState } from "../runtime/runtime.ts";
import { describeLock, judgeLock } from "../state/lock.ts";
import type { Prompt } from "../state/nudges.ts";
import { isWaiting } from "../state/wakes.ts";
import { duration, MINUTE } from "../system/time.ts";
import type { Facts } from "./facts.ts";
import { timelineOf } from "./timeline.ts";

export type HoldReason = "active" | "locked" | "cooldown" | Exclude<AgentState, "idle">;

export type NudgeDecision =
  | { action: "hold"; reason: HoldReason; detail: string }
  /** Everything else allows a prompt, so the answer depends on the agent. */
  | { action: "look" }
  | { action: "prompt"; kind: Prompt["kind"]; detail: string };

export function decideNudge(facts: Facts, now: number): NudgeDecision {
  const lock = judgeLock(facts.lock, facts.settings, now);
  if (lock.state === "held") return { action: "hold", reason: "locked", detail: `${describeLock(lock.lock)} is open` };

  const { alive, overdue } = timelineOf(facts, now);
  const silence = facts.last ? `the last cycle was ${duration(now - alive)} ago` : "there has been no cycle yet";
  const wanted: Prompt["kind"][] = [];
  if (now >= overdue) wanted.push("nudge");
  if (isWaiting(facts.wakes)) wanted.push("wake");
  if (wanted.length === 0) return { action: "hold", reason: "active", detail: `the loop is not quiet: ${silence}` };

  const kind = wanted.find((each) => now >= cooledAt(facts, each, now));
  if (!kind) {
    const left = Math.min(...wanted.map((each) => cooledAt(facts, each, now))) - now;
    return { action: "hold", reason: "cooldown", detail: `the last prompt is unanswered; ${duration(left)} to wait` };
  }

  const { agent } = facts;
  if (!agent) return { action: "look" };
  if (agent.state !== "idle") return { action: "hold", reason: agent.state, detail: agent.detail };
  return { action: "prompt", kind, detail: kind === "nudge" ? silence : "a wake was asked for" };
}

/** The long cooldown lies only between two nudges. A wake is news, and an unanswered one does not silence the nudge. */
function cooledAt({ unanswered, settings: { liveness } }: Facts, next: Prompt["kind"], now: number): number {
  const { nudge_cooldown_minutes: long, wake_cooldown_minutes: short } = liveness;
  const ends = unanswered
    .filter(({ at }) => at <= now)
    .map(({ at, kind }) => at + (kind === "nudge" && next === "nudge" ? long : short) * MINUTE);
  return Math.max(0, ...ends);
}
