import { basename } from "node:path";
import { currentUsage } from "../../agent/usage/usage.ts";
import { hasReachedAnyone } from "../../alerts/outbox.ts";
import { installedBots } from "../../infra/installed/files.ts";
import type { State } from "../../infra/installed/status.ts";
import { findCycle, type LoggedCycle } from "../../ledger/cycle-log/records.ts";
import { sleepsSoundly } from "../../liveness/watchdog/loop-finding.ts";
import type { AgentState } from "../../runtime/runtime.ts";
import { parseMonitorFile, scriptsAt } from "../../scripts/find.ts";
import type { Settings } from "../../settings/schema.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { describeLock, type LockState } from "../../state/lock.ts";
import { isStopped } from "../../state/pause.ts";
import { isWaiting } from "../../state/wakes.ts";
import { messageOf } from "../../system/fault.ts";
import { currentBranch } from "../../system/git/home.ts";
import { findRepo, type MonitorSchemas } from "../../system/git/repo.ts";
import { monitorRole, unitName } from "../../system/systemd/unit-names.ts";
import { type Clock, stamp } from "../../system/time.ts";
import { type Cost, costOf } from "../cost.ts";
import { type ChatDetails, chatDetails } from "./chat.ts";
import { type Concern, concernsOf } from "./concerns.ts";
import { gatherStatusFacts, type StatusFacts } from "./facts.ts";

export type Verdict = "healthy" | "paused" | "stopped" | "unhealthy" | "unknown";

/** This is also what `status --json` prints, so times are in their stored form and nothing is left out. */
export interface Status {
  name: string;
  root: string;
  at: string;
  verdict: Verdict;
  concerns: Concern[];
  /** Null for a bot that cannot be read at all. */
  details: Details | null;
}

export interface Details {
  host: string;
  timezone: string;
  /** Null without `home_branch`. `current` is null when HEAD is detached. */
  branch: { home: string; current: string | null } | null;
  pause: { since: string; until: string | null; reason: string } | null;
  lastCycle: { at: string; outcome: LoggedCycle["outcome"] } | null;
  clock: Settings["loop"]["clock"];
  /** Null on systemd's clock, where the agent promises nothing. */
  promisedWake: string | null;
  /** These four are null on the agent's clock. */
  asleepSince: string | null;
  workSince: string | null;
  lastCheck: string | null;
  nextCheck: string | null;
  lock: { state: LockState["state"]; detail: string };
  agent: { state: AgentState; detail: string };
  /** When the running turn last made progress. Null while none runs, or that cannot be told. */
  lastProgress: string | null;
  incidents: { id: string; title: string; cause: string; since: string; told: string[] }[];
  /** `undelivered` have reached nobody, and `stuck` of those should have by now. */
  messages: { undelivered: number; stuck: number };
  channels: string[];
  chat: ChatDetails;
  wakes: { waiting: number; reasons: string[] };
  /** Soonest first. `waiting` is a time that has passed and has no item yet. */
  schedule: { name: string; next: string; waiting: string | null }[];
  units: { state: "absent" | "unknown" } | { state: "known"; current: number; total: number };
  monitors: { name: string; state: State | "unknown" }[];
  watchdogRan: string | null;
  /** `cycle` is null while none is open, and `unknown` says why today's tokens are. */
  usage: { today: Cost; cycle: Cost | null; context: number | "unknown"; unknown: string | null };
}

/** How a bot stands. It changes nothing. */
export async function readStatus(given: Bot): Promise<Status> {
  const bot = { ...given, readOnly: true };
  const observed = await gatherStatusFacts(bot);
  const concerns = concernsOf(observed);
  const resting = isStopped(observed.facts.pause) ? "stopped" : "paused";
  const verdict = observed.timeline.paused ? resting : verdictOf(concerns);
  return {
    name: bot.settings.name,
    root: bot.root,
    at: stamp(observed.now),
    verdict,
    concerns,
    details: { ...detailsOf(bot, observed), usage: await usageOf(bot) },
  };
}

/** Every bot that has units for this user. One that cannot be read is listed as that. */
export async function readAllStatuses(now: Clock, monitorSchemas: MonitorSchemas): Promise<Status[]> {
  const statuses: Status[] = [];
  // One at a time: a bot's calls to git and systemctl block, and would use up another's time limit for its runtime.
  for (const { name, root } of installedBots()) {
    try {
      statuses.push(await readStatus(await openBotOrLastGood(findRepo(root, { now, readOnly: true, monitorSchemas }))));
    } catch (error) {
      statuses.push(unreadableStatus({ name, root, now }, error));
    }
  }
  return statuses;
}

export function unreadableStatus(bot: { name?: string; root: string; now: Clock }, error: unknown): Status {
  const { root, name = basename(root) } = bot;
  const concerns: Concern[] = [
    { level: "doubt", cause: "unreadable", title: "the bot cannot be read", detail: messageOf(error), advice: "" },
  ];
  return { name, root, at: stamp(bot.now()), verdict: "unknown", concerns, details: null };
}

function verdictOf(concerns: readonly Concern[]): Verdict {
  if (concerns.some(({ level }) => level === "problem")) return "unhealthy";
  return concerns.some(({ level }) => level === "doubt") ? "unknown" : "healthy";
}

function detailsOf(bot: Bot, observed: StatusFacts): Omit<Details, "usage"> {
  const { facts, timeline, decision, units } = observed;
  const { pause, wakes, agent } = facts;
  const last = findCycle(bot);
  const { clock } = facts.settings.loop;
  const check = clock === "systemd" ? facts.lastCheck : undefined;
  const asleep = sleepsSoundly(facts, timeline, observed.now);
  const stored = (time: number | null | undefined) => (typeof time === "number" ? stamp(time) : null);
  return {
    host: facts.host,
    timezone: facts.settings.timezone,
    branch: bot.home ? { home: bot.home, current: currentBranch(bot) ?? null } : null,
    pause:
      pause && timeline.paused ? { since: stamp(pause.since), until: stored(pause.until), reason: pause.reason } : null,
    lastCycle: last ? { at: stamp(last.at), outcome: last.outcome } : null,
    clock,
    promisedWake: clock === "agent" ? stored(facts.last?.dueAt) : null,
    asleepSince: asleep ? stored(facts.last?.at ?? facts.firstWatchedAt ?? observed.now) : null,
    workSince: stored(facts.workSince),
    lastCheck: stored(check?.at),
    nextCheck: stored(check?.dueAt),
    lock: { state: timeline.lock.state, detail: lockDetail(timeline.lock) },
    agent: { state: agent?.state ?? "unknown", detail: agent?.detail ?? "" },
    lastProgress: stored(facts.progressAt),
    incidents: decision.alerts.open
      .filter((incident) => !decision.opened.includes(incident))
      .map(({ id, title, cause, since, told }) => ({ id, title, cause, since: stamp(since), told })),
    messages: {
      undelivered: observed.outbox.filter((each) => !hasReachedAnyone(each)).length,
      stuck: observed.stuck.length,
    },
    channels: observed.health.channels,
    chat: chatDetails(bot),
    wakes: {
      waiting: isWaiting(wakes) ? wakes.asked - Math.max(wakes.checked, wakes.delivered) : 0,
      reasons: wakes.reasons.filter(({ number }) => number > wakes.delivered).map(({ text }) => text),
    },
    schedule: observed.schedule
      .toSorted((a, b) => a.next - b.next)
      .map(({ place, next, due }) => ({ name: place.name, next: stamp(next), waiting: stored(due) })),
    units:
      units.state === "known"
        ? { state: "known", current: units.units.filter(isCurrent).length, total: units.units.length }
        : { state: units.state },
    monitors: scriptsAt(bot.root, "monitor").map(({ name }) => ({ name, state: monitorState(name, observed) })),
    watchdogRan: stored(observed.watchdogRanAt),
  };
}

async function usageOf(bot: Bot): Promise<Details["usage"]> {
  const { today, cycle, context } = await currentUsage(bot);
  const { settings } = bot;
  return {
    today: costOf(today, settings),
    cycle: cycle ? costOf(cycle, settings) : null,
    context,
    unknown: today.unknown ?? null,
  };
}

const isCurrent = ({ state }: { state: State }) => state === "current";

function lockDetail(lock: LockState): string {
  if (lock.state === "free") return "";
  return lock.state === "held" ? describeLock(lock.lock) : `${describeLock(lock.lock)}: ${lock.why}`;
}

function monitorState(file: string, { units, facts, health }: StatusFacts): State | "unknown" {
  if (health.away) return "unknown";
  if (units.state !== "known") return units.state === "absent" ? "missing" : "unknown";
  const role = monitorRole(parseMonitorFile(file));
  const names = [unitName(facts.settings.name, role), unitName(facts.settings.name, role, "timer")];
  const own = units.units.filter((unit) => names.includes(unit.name));
  return (own.find((unit) => !isCurrent(unit)) ?? own[0])?.state ?? "missing";
}

/** Whether the operator can leave the bot alone. */
export function isWell({ verdict }: Status): boolean {
  return verdict === "healthy" || verdict === "paused" || verdict === "stopped";
}
