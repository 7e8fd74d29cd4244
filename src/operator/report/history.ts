import { endsOutage, type LoggedCycle } from "../../ledger/cycle-log/records.ts";
import { signsOfLife } from "../../ledger/cycle-log/signs-of-life.ts";
import { readOutages } from "../../ledger/outages.ts";
import { firstWatch } from "../../liveness/watchdog/records.ts";
import { budgetStopLog, type LoggedNudge, nudgeLog, pauseLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { clockOf } from "../../state/clock.ts";
import { installation } from "../../state/installation.ts";
import { readLock } from "../../state/lock.ts";
import { latestPause, pauseEndsAt } from "../../state/pause.ts";
import { MINUTE } from "../../system/time.ts";
import { byStart, type Span, without } from "./spans.ts";

/** The kind of an outage that nobody recorded, and that shows only as a gap in the cycle log. */
export const UNRECORDED = "unrecorded";

/** `to` is now for an outage that is still open. */
export interface PastOutage extends Span {
  kind: string;
  note: string;
  open: boolean;
}

export interface PastPause extends Span {
  reason: string;
  open: boolean;
}

/** Each list is oldest first. Outages and pauses that touch the period are given whole, and outages may overlap. */
export interface History {
  cycles: LoggedCycle[];
  /** The unit's checks, on systemd's clock. */
  checks: LoggedCycle[];
  outages: PastOutage[];
  nudges: LoggedNudge[];
  pauses: PastPause[];
  /** When the bot was created, kept within the period. For a bot that has never run, the period's end. */
  since: number;
}

/** Lines that are read past the period's start, so that a few dated by a wrong clock do not cut the history short. */
const EXTRA_LINES = 50;

export function readHistory(bot: Bot, from: number, to: number): History {
  const now = bot.now();
  const records = takeBackTo(signsOfLife(bot, now), from);
  const cycles = records.filter(({ by }) => by === "agent");
  const pauses = withBudgetStops(bot, readPauses(bot, now), now);
  const recorded = recordedOutages(bot, cycles, now);
  const earliestTimes = [records[0]?.at, recorded[0]?.from, installation.read(bot)?.at, firstWatch.read(bot)];
  const createdAt = Math.min(...earliestTimes.map((time) => time ?? now));
  const outages = [
    ...recorded,
    ...unrecordedOutages(bot, records, [...pauses, ...recorded], { from: createdAt, to: now }),
  ];

  const within = ({ at }: { at: number }) => at >= from && at <= to;
  const touches = (span: Span) => span.from <= to && (span.to > from || span.from >= from);
  return {
    cycles: cycles.filter(within),
    checks: records.filter((record) => record.by === "unit" && within(record)),
    outages: outages.filter(touches).sort(byStart),
    nudges: takeBackTo(nudgeLog.backwards(bot), from).filter(within),
    pauses: pauses.filter(touches),
    since: Math.min(Math.max(from, createdAt), to),
  };
}

function takeBackTo<T extends { at: number }>(newestFirst: Iterable<T>, from: number): T[] {
  const entries: T[] = [];
  let older = 0;
  for (const entry of newestFirst) {
    entries.push(entry);
    older = entry.at < from ? older + 1 : 0;
    if (older >= EXTRA_LINES) break;
  }
  return entries.reverse().sort((a, b) => a.at - b.at);
}

function readPauses(bot: Bot, now: number): PastPause[] {
  const latest = latestPause.read(bot);
  const written = [...[...pauseLog.backwards(bot)].reverse(), ...(latest ? [latest] : [])];
  const pauses = [...new Map(written.map((pause) => [pause.since, pause])).values()].sort((a, b) => a.since - b.since);
  return pauses
    .map((pause, index) => {
      const end = Math.min(pauseEndsAt(pause), pauses[index + 1]?.since ?? Infinity);
      return { from: pause.since, to: Math.min(end, now), reason: pause.reason, open: end > now };
    })
    .filter(({ from, to }) => from <= to);
}

/** The operator has asked for a stop by the budget as for a pause, so it counts as one. */
function withBudgetStops(bot: Bot, pauses: readonly PastPause[], now: number): PastPause[] {
  const ends = new Map([...budgetStopLog.backwards(bot)].reverse().map(({ since, until }) => [since, until]));
  const stops = [...ends].flatMap(([since, until]) =>
    without({ from: since, to: Math.min(until, now) }, pauses).map(({ from, to }) => ({
      from,
      to,
      reason: "the day's budget was spent",
      open: to === now && until > now,
    })),
  );
  return [...pauses, ...stops].sort(byStart);
}

function recordedOutages(bot: Bot, cycles: readonly LoggedCycle[], now: number): PastOutage[] {
  // An old bot has its outages in the cycle log, at most two lines for each cycle.
  return readOutages(bot, 3 * (cycles.length + EXTRA_LINES))
    .map(({ kind, note, started, ended }) => {
      const end = ended ?? cycles.find((cycle) => cycle.at > started && endsOutage(cycle))?.at;
      return { kind, note, from: started, to: Math.min(end ?? now, now), open: end === undefined };
    })
    .filter(({ from, to }) => from <= to);
}

/** Gaps in the cycle log that are longer than the watchdog's limit, and that no pause or outage explains. */
function unrecordedOutages(
  bot: Bot,
  records: readonly LoggedCycle[],
  explained: readonly Span[],
  lifetime: Span,
): PastOutage[] {
  const limit = bot.settings.liveness.watchdog_minutes * MINUTE;
  const extended = (readLock(bot)?.progress?.extendedUntil ?? 0) > lifetime.to;
  return [undefined, ...records].flatMap((last, index) => {
    const next = records[index];
    const bySystemd = last?.by === "unit" || (next ? next.by === "unit" : clockOf(bot) === "systemd");
    // systemd's checks may lie further apart than the limit, so there only the time past the promised one counts.
    const gap = { from: (bySystemd ? last?.due : undefined) ?? last?.at ?? lifetime.from, to: next?.at ?? lifetime.to };
    const working = next ? next.outcome === "finished" : extended;
    if (working || gap.to - gap.from <= limit) return [];
    return without(gap, explained)
      .filter(({ from, to }) => to - from > limit)
      .map(({ from, to }) => ({
        kind: UNRECORDED,
        note: last
          ? `no ${bySystemd ? "check" : "cycle"} was logged, and no outage was recorded`
          : "the loop had never run",
        // The sleep that the loop announced was no outage.
        from: last?.due !== undefined && last.due < to ? Math.max(from, last.due) : from,
        to,
        open: !next && to === lifetime.to,
      }));
  });
}
