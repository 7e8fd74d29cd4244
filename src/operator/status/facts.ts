import { hasReachedAnyone, sendable, settle } from "../../alerts/outbox.ts";
import { type InfraStatus, infraStatus } from "../../infra/installed/status.ts";
import { type Timeline, timelineOf } from "../../liveness/deadlines.ts";
import type { Facts, Health } from "../../liveness/facts.ts";
import { observe } from "../../liveness/observe.ts";
import { decideWatchdog, type WatchdogDecision } from "../../liveness/watchdog/decide.ts";
import { isChecking, observeHealth } from "../../liveness/watchdog/health.ts";
import { lastWatchdogRun } from "../../liveness/watchdog/records.ts";
import { alerts, type Message } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { readSchedule, type ScheduleEntry } from "../../state/schedule.ts";
import { messageOf } from "../../system/fault.ts";

export type Units = { state: "absent" } | { state: "unknown"; why: string } | ({ state: "known" } & InfraStatus);

/** What the watchdog would see and decide now, with the state of the units and the watchdog's own last run. */
export interface StatusFacts {
  now: number;
  facts: Facts;
  health: Health;
  timeline: Timeline;
  decision: WatchdogDecision;
  /** The messages that wait already, without those that the decision would add. */
  outbox: Message[];
  /** Those of them that have reached nobody, and should have. */
  stuck: Message[];
  units: Units;
  schedule: ScheduleEntry[];
  watchdogRanAt?: number;
}

export async function gatherStatusFacts(bot: Bot): Promise<StatusFacts> {
  const around = await observeHealth(bot);
  const units = await readUnits(bot);
  const facts = await observe(bot, () => true);
  const health = { ...around, checking: isChecking(bot, facts) };
  const stored = alerts.read(bot);
  const now = bot.now();
  const timeline = timelineOf(facts, now);
  const waiting = settle(stored, health.channels, now);
  const isLate = ({ at, deliveries }: Message) =>
    now - at >= timeline.grace || health.channels.every((script) => script in deliveries);
  return {
    now,
    facts,
    health,
    timeline,
    decision: decideWatchdog(facts, health, stored, now),
    outbox: waiting.outbox,
    stuck: sendable(waiting, timeline.paused).filter((message) => !hasReachedAnyone(message) && isLate(message)),
    units,
    schedule: await readSchedule(bot, now),
    watchdogRanAt: lastWatchdogRun(bot),
  };
}

async function readUnits(bot: Bot): Promise<Units> {
  if (!installation.read(bot)) return { state: "absent" };
  try {
    return { state: "known", ...infraStatus(bot) };
  } catch (error) {
    return { state: "unknown", why: messageOf(error) };
  }
}
