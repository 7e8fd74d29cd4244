import { budgetStopEndsAt } from "../state/budget.ts";
import { judgeLock, type LockState } from "../state/lock.ts";
import { pauseEndsAt } from "../state/pause.ts";
import { ATTENDED, type TurnFailure } from "../state/sessions.ts";
import { HOUR, MINUTE, SECOND } from "../system/time.ts";
import { type Facts, hasNeverRun } from "./facts.ts";
import type { Prompt } from "./nudge/records.ts";
import { rollCallAt } from "./sleep.ts";
import { retryAt } from "./turn-failure.ts";

/** A time by which a cycle should have begun. */
export interface Deadline {
  reason:
    | "first-cycle" // The bot has no cycle, and nothing to time it from.
    | "silence" // `nudge_minutes` have passed since the last cycle.
    | "due" // The wake that the agent armed or promised is a grace period late.
    | "held-wake" // It is due, and the draft that held the last one back is still there.
    | "lost-wake" // The agent's process exited or was replaced, and its wake with it.
    | "abandoned-cycle" // A cycle began and will never end.
    | "new-agent" // The agent was started, or the host booted, since the last cycle.
    | "stall-ended" // A stalled turn was ended, and no cycle has begun since.
    | "clock-changed" // The clock has passed from systemd to the agent, which has no wake armed.
    | "work" // On systemd's clock: an item has waited a grace period.
    | "roll-call" // On systemd's clock: the roll call is a grace period late.
    | "retry"; // The last turn failed, and is worth another try.
  at: number;
}

/** The facts as times. The nudge and the watchdog both read them from here, so they cannot disagree. */
export interface Timeline {
  /** Soonest first, so the first is the one that applies. */
  deadlines: Deadline[];
  /** The first deadline. From then on the agent is nudged, unless a cycle is in progress. */
  overdueAt: number;
  /** The same, but for a roll call, which is sent a grace period before it is late. */
  nudgeDueAt: number;
  /** On systemd's clock: no cycle is open, and none is called for. */
  asleep: boolean;
  /** When the loop's silence becomes an outage, whatever the cause. */
  outageAt: number;
  /** When the loop stopped, if it has. */
  stoppedAt: number;
  /** The last cycle that ends an outage. It is missing while that cycle has its lock, since its commit may yet fail. */
  recoveredAt?: number;
  /** After a pause, a boot or a suspend, the loop gets time to catch up before any alert. */
  alertsHeldUntil: number;
  /** Until when a person is taken to be at the agent's terminal. */
  attendedUntil: number;
  /** Until when the agent waits, or last waited, for an approval. That time is not counted against it. */
  approvalUntil: number;
  grace: number;
  lock: LockState;
  paused: boolean;
  /** The day's budget is spent, so no cycle is expected. */
  budgetSpent: boolean;
  /** The failure of the present agent's last turn. Its retry is then the only deadline. */
  failure?: TurnFailure;
  /** Unanswered prompts to the agent that is there now. */
  prompts: Prompt[];
  /** The restarts of the last hour, and whether they have been given up. */
  restarts: number[];
  gaveUp: boolean;
}

export const MAX_RESTARTS = 3;

/** The deadlines in force, soonest first. Only a sleeping loop with no roll call has none. */
export function deadlinesOf(facts: Facts, now: number): Deadline[] {
  const { settings } = facts;
  const failure = presentFailure(facts, now);
  if (failure) return [{ reason: "retry", at: retryAt(failure, settings) }];

  const grace = settings.liveness.grace_minutes * MINUTE;
  const lock = judgeLock(facts.lock, settings, now);
  const deadlines: Deadline[] = [
    ...(settings.loop.clock === "agent" ? agentClockDeadlines(facts, grace, now) : systemdClockDeadlines(facts, grace)),
    { reason: "stall-ended", at: stallEndedAt(facts) ?? Infinity },
    { reason: "abandoned-cycle", at: lock.state === "abandoned" ? lock.lock.started + grace : Infinity },
  ];
  return deadlines.filter(({ at }) => Number.isFinite(at)).sort((a, b) => a.at - b.at);
}

function agentClockDeadlines(facts: Facts, grace: number, now: number): Deadline[] {
  // The agent was told to arm nothing, and no more checks will come.
  if (facts.lastCheck) return [{ reason: "clock-changed", at: facts.lastCheck.at }];
  const aliveAt = lastAliveAt(facts);
  return [
    aliveAt === undefined
      ? { reason: "first-cycle", at: now }
      : { reason: "silence", at: aliveAt + facts.settings.liveness.nudge_minutes * MINUTE },
    { reason: "due", at: (wakeDueAt(facts) ?? Infinity) + grace },
    { reason: "held-wake", at: (isBehindDraft(facts) ? wakeDueAt(facts) : undefined) ?? Infinity },
    { reason: "lost-wake", at: (facts.session?.unarmed ?? Infinity) + grace },
    // A new agent has no wake armed, whatever the old one promised.
    { reason: "new-agent", at: newAgentAt(facts) },
  ];
}

function systemdClockDeadlines(facts: Facts, grace: number): Deadline[] {
  const { latest, times } = facts.restarts;
  // The first roll call comes with the bot's launch, while the operator is there to see it.
  const isLaunched = hasNeverRun(facts) && latest && times.length === 0 && facts.settings.loop.roll_call_hours > 0;
  return [
    { reason: "work", at: (facts.workSince ?? Infinity) + grace },
    { reason: "roll-call", at: rollCallAt(facts) + grace },
    { reason: "first-cycle", at: isLaunched ? latest.at : Infinity },
  ];
}

export function timelineOf(facts: Facts, now: number): Timeline {
  const { settings, timeJump, session, restarts, completedAt } = facts;
  const grace = settings.liveness.grace_minutes * MINUTE;
  const deadlines = deadlinesOf(facts, now);
  const overdueAt = deadlines[0]?.at ?? Infinity;
  const failure = presentFailure(facts, now);
  const resumedAt = pauseEndsAt(facts.pause);
  const expectedFrom = Math.max(resumedAt, budgetStopEndsAt(facts.budget));
  const ifPast = (time: number | undefined) => (time !== undefined && time <= now ? time : undefined);
  const sleeps = settings.loop.clock === "systemd";
  const nudgeDueAt = sleeps && !failure ? Math.min(overdueAt, rollCallAt(facts)) : overdueAt;
  const silentSince = sleeps ? awaitedSince(facts, failure, nudgeDueAt) : (lastAliveAt(facts) ?? now);
  const wakeMissedAt = sleeps || facts.lastCheck ? undefined : (ifPast(session?.unarmed) ?? ifPast(wakeDueAt(facts)));
  const missedAt = ifPast(failure?.first) ?? wakeMissedAt;
  const approvalUntil = Math.max(facts.approvalEndedAt ?? 0, ...(facts.approvals ?? []).map(({ expires }) => expires));
  const caughtUpAt = approvalUntil + settings.liveness.stall_minutes * MINUTE;
  const silentAt = Math.max(silentSince, expectedFrom) + settings.liveness.watchdog_minutes * MINUTE;
  // `cycle begin` replaces an extended lock a few seconds before it logs its check.
  const loggedBy = facts.lock?.beginCommand === "alive" ? facts.lock.started + grace : 0;
  const promptsCountAt = Math.max(newAgentAt(facts), expectedFrom, failure?.at ?? 0, stallEndedAt(facts) ?? 0);

  return {
    deadlines,
    overdueAt,
    nudgeDueAt,
    asleep: sleeps && now < nudgeDueAt && !facts.lock && !failure && facts.workSince === undefined,
    outageAt: Math.max(
      silentAt,
      facts.lock?.progress?.extendedUntil ?? 0,
      trustedUntil(facts) + grace,
      loggedBy,
      caughtUpAt,
    ),
    stoppedAt: Math.min(now, Math.max(missedAt ?? silentSince, expectedFrom)),
    recoveredAt: (completedAt ?? 0) < (facts.lock?.started ?? Infinity) ? completedAt : undefined,
    alertsHeldUntil: Math.max(resumedAt + grace, (ifPast(timeJump?.at) ?? -Infinity) + 5 * grace),
    attendedUntil: (ifPast(session?.attended) ?? -Infinity) + ATTENDED,
    approvalUntil,
    grace,
    lock: judgeLock(facts.lock, settings, now),
    paused: now < resumedAt,
    budgetSpent: now < budgetStopEndsAt(facts.budget),
    failure,
    prompts: facts.unanswered.filter(({ at }) => at >= promptsCountAt && at <= now),
    restarts: restarts.times.filter((at) => at > Math.max(now - HOUR, bootedAt(facts)) && at <= now),
    gaveUp: (restarts.gaveUp ?? -Infinity) > Math.max(completedAt ?? 0, bootedAt(facts)),
  };
}

/** With `runtime.recover`, a turn is judged by its progress and not by its age, and a step gets time to work. */
function trustedUntil({ settings, progressAt = -Infinity, recovery, lock, session }: Facts): number {
  if (!settings.runtime.recover) return -Infinity;
  const { stall_minutes: minutes, max_extend_hours: hours = Infinity } = settings.liveness;
  // A command that spins for ever looks like progress, so the operator must hear of it some time.
  const cappedAt = (lock?.started ?? session?.turn?.at ?? Infinity) + hours * HOUR;
  const stepAt = recovery?.at(-1)?.at ?? -Infinity;
  return Math.max(Math.min(progressAt + minutes * MINUTE, cappedAt), stepAt + minutes * MINUTE);
}

/** On systemd's clock: from when a sign of the agent is awaited. Sleep is no silence, so this may lie ahead. */
function awaitedSince({ workSince, lock, last }: Facts, failure: TurnFailure | undefined, nudgeDueAt: number): number {
  const calledAt = Math.min(nudgeDueAt, workSince ?? Infinity, lock?.started ?? Infinity, failure?.first ?? Infinity);
  return Math.max(calledAt, last?.at ?? 0);
}

function lastAliveAt({ settings, last, lastCheck, firstWatchedAt }: Facts): number | undefined {
  return (settings.loop.clock === "agent" ? lastCheck?.at : undefined) ?? last?.at ?? firstWatchedAt;
}

function bootedAt({ timeJump }: Facts): number {
  return timeJump?.kind === "boot" ? timeJump.at : -Infinity;
}

/** When the agent was started or the host booted, if that was after the last cycle. Otherwise -Infinity. */
function newAgentAt(facts: Facts): number {
  const { latest } = facts.restarts;
  const hasBooted = bootedAt(facts) >= (lastAliveAt(facts) ?? 0) + SECOND;
  return Math.max(latest?.cycle === facts.cycles ? latest.at : -Infinity, hasBooted ? bootedAt(facts) : -Infinity);
}

/** Whether the last cycle needed a message to get past a draft, and no look has shown that draft gone. */
function isBehindDraft({ lastPrompt, cycles, agent }: Facts): boolean {
  return lastPrompt?.byInbox === true && lastPrompt.cycle === cycles - 1 && (!agent || agent.state === "draft");
}

function stallEndedAt({ recovery, cycles }: Facts): number | undefined {
  return recovery?.findLast(({ cycle, ended }) => cycle === cycles && ended !== undefined)?.ended;
}

/** The wake that the hooks saw armed, or else the one that the last cycle promised. */
function wakeDueAt({ session, last }: Facts): number | undefined {
  const armed = session?.armed?.fresh ? session.armed.wakes.flatMap(({ at }) => at ?? []) : [];
  return armed.length > 0 ? Math.min(...armed) : last?.dueAt;
}

function presentFailure(facts: Facts, now: number): TurnFailure | undefined {
  const failure = facts.session?.failure;
  return failure && failure.at >= newAgentAt(facts) && failure.at <= now ? failure : undefined;
}

/** The earliest of the times that lie ahead. */
export function earliestAfter(now: number, times: readonly (number | undefined)[]): number | undefined {
  const earliest = Math.min(...times.filter((time): time is number => typeof time === "number" && time > now));
  return earliest === Infinity ? undefined : earliest;
}
