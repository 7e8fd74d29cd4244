import type { Bot } from "../state/bot/open.ts";
import { budgetFile, budgetStopEndsAt } from "../state/budget.ts";
import { clockOf } from "../state/clock.ts";
import { describeLock, type Lock, type LockState } from "../state/lock.ts";
import { latestPause, pauseEndsAt } from "../state/pause.ts";
import { duration, MINUTE } from "../system/time.ts";
import { findRecord } from "./cycle-log/records.ts";
import { type Outage, type OutageKind, recordOutageOnce } from "./outages.ts";

/** Each way in which the loop is seen to have stopped. */
export type Stop =
  | { seenBy: "hook" | "watchdog" | "nudge"; kind: OutageKind; note: string; at: number }
  | { seenBy: "restart"; lock: Lock }
  | { seenBy: "cycle begin" | "lock release"; judged: LockState };

/** Records the outage that a stop amounts to, if any. Apart from `outage record`, every outage is opened here. */
export async function recordStop(bot: Bot, stop: Stop): Promise<void> {
  const outage = outageFor(bot, stop);
  if (outage) await recordOutageOnce(bot, outage);
}

type KnownOutage = Outage & { kind: OutageKind };

function outageFor(bot: Bot, stop: Stop): KnownOutage | undefined {
  const now = bot.now();
  // Paused time is not an outage, and nor is a stop by the budget.
  const resumedAt = Math.max(pauseEndsAt(latestPause.read(bot)), budgetStopEndsAt(budgetFile.read(bot)));
  switch (stop.seenBy) {
    case "hook":
      return stop.at >= resumedAt ? { kind: stop.kind, note: stop.note, started: stop.at, ended: null } : undefined;
    case "watchdog":
    case "nudge":
      if (now < resumedAt) return undefined;
      return { kind: stop.kind, note: stop.note, started: Math.max(stop.at, resumedAt), ended: null };
    case "restart": {
      const note = neverEnded(stop.lock, "its agent is gone");
      return { kind: "session-ended", note, started: stop.lock.started, ended: null };
    }
    case "lock release":
      return abandonedCycle(stop.judged, -Infinity, now);
    case "cycle begin":
      return abandonedCycle(stop.judged, resumedAt, now) ?? longSilence(bot, resumedAt, now);
  }
}

function abandonedCycle(judged: LockState, earliestAt: number, now: number): KnownOutage | undefined {
  if (judged.state !== "abandoned") return undefined;
  const { kind, lock, why } = judged;
  return { kind, note: neverEnded(lock, why), started: Math.min(Math.max(lock.started, earliestAt), now), ended: now };
}

function longSilence(bot: Bot, resumedAt: number, now: number): KnownOutage | undefined {
  if (clockOf(bot) === "systemd") return undefined;
  // Until the clock passed to the agent, the unit's checks were the loop.
  const last = findRecord(bot, ({ by }) => by === "agent" || by === "unit");
  if (!last || now - Math.max(last.at, resumedAt) <= bot.settings.liveness.watchdog_minutes * MINUTE) return undefined;
  // The sleep that the loop announced was no outage.
  const started = Math.max(last.due !== undefined && last.due <= now ? last.due : last.at, resumedAt);
  return { kind: "stopped", note: `no cycle for ${duration(now - last.at)}`, started, ended: now };
}

function neverEnded(lock: Lock, why: string): string {
  return `${describeLock(lock)} never ended: ${why}`;
}
