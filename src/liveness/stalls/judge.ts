import { pauseEndsAt } from "../../state/pause.ts";
import { MINUTE } from "../../system/time.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import type { CommandSample } from "./commands.ts";
import type { Stall, StallFacts } from "./stall.ts";
import type { Call, Trail } from "./trail.ts";

/** What has been seen of a turn's work. */
export interface Evidence {
  /** Those of its subagents, and last its own. */
  trails: Trail[];
  commands: CommandSample[];
  /** When it was last seen at a dialog, or waiting for a usage limit to lift. */
  dialogAt?: number;
}

/** A stall is dated from the sample that last showed work, so it is found this part of `stall_minutes` late at most. */
export const sampleSpan = ({ settings }: Facts): number => (settings.liveness.stall_minutes * MINUTE) / 5;

/** When the work began that could stall: the running turn, or the cycle that it or a background task holds open. */
export function workBeganAt({ session, lock }: Facts): number | undefined {
  const cycleAt = lock?.work?.state === "live" ? lock.started : undefined;
  if (session?.turn?.state === "running") return Math.min(session.turn.at, cycleAt ?? Infinity);
  // After a failed turn the agent waits for its retry, or for a usage limit to lift.
  return session?.failure ? undefined : cycleAt;
}

function lastRowAt({ session }: Facts, trails: readonly Trail[]): number {
  return Math.max(session?.turn?.at ?? 0, ...trails.map(({ progressAt }) => progressAt));
}

export function lastProgressAt(facts: Facts, { trails, commands }: Evidence): number {
  const limit = facts.settings.liveness.stall_minutes * MINUTE;
  const rowAt = lastRowAt(facts, trails);
  // Once a call has kept failing for that long, what its tries burn is no work. An older command's still is.
  const isFutile = trails.some(({ repeated }) => repeated && repeated.failedAt - rowAt >= limit);
  const counted = commands.filter(({ startedAt }) => !isFutile || startedAt < rowAt);
  return Math.max(rowAt, ...counted.map(({ at }) => at));
}

/** The stall's `command` is still as the agent wrote it, and it has no `items`. */
export function judgeProgress(facts: Facts, evidence: Evidence, now: number): StallFacts {
  const { lock, pause, timeJump } = facts;
  const progressAt = Math.min(now, lastProgressAt(facts, evidence));
  const { attendedUntil, approvalUntil } = timelineOf(facts, now);
  const countedFrom = Math.max(
    progressAt,
    pauseEndsAt(pause),
    timeJump?.at ?? 0,
    evidence.dialogAt ?? 0,
    approvalUntil,
  );
  const stallsAt = Math.max(
    countedFrom + allowedMinutes(facts) * MINUTE,
    attendedUntil,
    lock?.progress?.extendedUntil ?? 0,
  );
  const sampleAt = Math.min(now + sampleSpan(facts), stallsAt > now ? stallsAt : Infinity);
  if (now < stallsAt || !canBeStalled(facts)) return { progressAt, sampleAt };
  const { why, call } = causeOf(facts, evidence.trails);
  const stall = { why, since: progressAt, tool: call?.tool, command: call?.subject || undefined, items: [] };
  return { progressAt, sampleAt, stall };
}

/** Recovery need not wait for a turn that is known to be over, except for a hook that is late. */
function allowedMinutes(facts: Facts): number {
  const { stall_minutes: stall, grace_minutes: grace } = facts.settings.liveness;
  return facts.settings.runtime.recover && hasDied(facts) ? Math.min(stall, grace) : stall;
}

/** Whether the agent is at rest, though no hook and no row has told of its turn's end. */
function hasDied({ session, agent }: Facts): boolean {
  const rests = agent?.state === "idle" || agent?.state === "draft" || agent?.atRest === true;
  return rests && session?.turn?.state === "running";
}

function canBeStalled(facts: Facts): boolean {
  const { agent, lock } = facts;
  if (agent?.state === "dialog" || agent?.limit) return false;
  // Esc before the model's first word ends a turn with no hook and no row. Only an open cycle is then held up.
  return !hasDied(facts) || lock?.work?.state === "live";
}

function causeOf(facts: Facts, trails: readonly Trail[]): { why: Stall["why"]; call?: Call } {
  const rowAt = lastRowAt(facts, trails);
  // A subagent or a turn that gave up on a call leaves its failures at the end of its transcript.
  const repeated = trails.find((trail) => trail.repeated && trail.repeated.failedAt >= rowAt)?.repeated?.call;
  const awaited = trails.find((trail) => trail.awaited)?.awaited;
  if (hasDied(facts)) return { why: "died" };
  if (facts.session?.turn?.state !== "running") {
    return { why: "background", call: repeated ?? awaited ?? trails.at(-1)?.background };
  }
  if (repeated) return { why: "repeating", call: repeated };
  return awaited ? { why: "command", call: awaited } : { why: "model" };
}
