import { isComplete } from "../../ledger/cycle-log/records.ts";
import type { LoggedNudge } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { wholeSeconds } from "../../system/time.ts";
import { type CalendarDay, lastDays } from "./days.ts";
import { type History, type PastOutage, type PastPause, readHistory } from "./history.ts";
import { byStart, clip, lengthOf, type Span, without } from "./spans.ts";

export type State = "up" | "down" | "paused";

/** Stretches never overlap, and cover the period from when the bot existed. */
export type Stretch = Span & ({ state: "up" | "paused" } | { state: "down"; outage: PastOutage });

export interface Tally extends Record<State, number>, Record<LoggedNudge["kind"], number> {
  /** From 0 to 1, or null when there was no time in which the loop should have run. */
  availability: number | null;
  /** Cycles that ran to their end. */
  cycles: number;
  degraded: number;
}

export interface Day extends CalendarDay, Tally {
  stretches: Stretch[];
  nudges: LoggedNudge[];
}

export interface Report extends Span {
  name: string;
  timezone: string;
  /** Later than `from` for a bot that is younger than the period. */
  since: number;
  total: Tally;
  days: Day[];
  outages: PastOutage[];
  pauses: PastPause[];
  /** The lines that `cycle end` logged, oldest first. */
  finished: History["cycles"];
  /** The costliest first. Time that two outages share goes to the one that began first. */
  causes: { kind: string; outages: number; down: number }[];
  recovery: { count: number; median: number; longest: number } | null;
}

export function buildReport(bot: Bot, dayCount: number): Report {
  const { name, timezone } = bot.settings;
  const to = bot.now();
  const calendar = lastDays(dayCount, to, timezone);
  const from = calendar[0]?.from ?? to;
  const history = readHistory(bot, from, to);
  const { since, pauses } = history;
  const outages = history.outages.filter((outage) => outage.from === outage.to || without(outage, pauses).length > 0);
  const stretches = stretchesOf(history, { from: since, to });
  return {
    name,
    timezone,
    from,
    to,
    since,
    total: tally(stretches, history),
    days: calendar.map((day) => dayOf(day, stretches, history)),
    outages,
    pauses,
    finished: history.cycles.filter(({ outcome }) => outcome === "finished"),
    causes: causesOf(outages, stretches),
    recovery: recoveryOf(outages, pauses),
  };
}

function stretchesOf({ outages, pauses }: History, period: Span): Stretch[] {
  const taken: Stretch[] = pauses.map(({ from, to }) => ({ from, to, state: "paused" }));
  for (const outage of outages) {
    taken.push(...without<Stretch>({ from: outage.from, to: outage.to, state: "down", outage }, taken));
  }
  return [...clip(taken, period), ...without<Stretch>({ ...period, state: "up" }, taken)].sort(byStart);
}

function dayOf(day: CalendarDay, all: readonly Stretch[], history: History): Day {
  const within = ({ at }: { at: number }) => at >= day.from && at < day.to;
  const stretches = clip(all, day);
  const nudges = history.nudges.filter(within);
  const logged = { cycles: history.cycles.filter(within), checks: history.checks.filter(within), nudges };
  return { ...day, ...tally(stretches, logged), stretches, nudges };
}

function tally(
  stretches: readonly Stretch[],
  { cycles, checks, nudges }: Pick<History, "cycles" | "checks" | "nudges">,
): Tally {
  const time = (state: State) => lengthOf(stretches.filter((stretch) => stretch.state === state));
  const sent = (kind: LoggedNudge["kind"]) => nudges.filter((nudge) => nudge.kind === kind).length;
  const [up, down] = [time("up"), time("down")];
  return {
    // With no cycle, check or outage yet, the availability is unknown.
    availability: down > 0 || (up > 0 && cycles.length + checks.length > 0) ? up / (up + down) : null,
    up,
    down,
    paused: time("paused"),
    cycles: cycles.filter(isComplete).length,
    degraded: [...cycles, ...checks].filter(({ outcome }) => outcome === "degraded").length,
    nudge: sent("nudge"),
    wake: sent("wake"),
    restart: sent("restart"),
  };
}

function causesOf(outages: readonly PastOutage[], stretches: readonly Stretch[]): Report["causes"] {
  return [...new Set(outages.map(({ kind }) => kind))]
    .map((kind) => ({
      kind,
      outages: outages.filter((outage) => outage.kind === kind).length,
      down: lengthOf(stretches.filter((stretch) => stretch.state === "down" && stretch.outage.kind === kind)),
    }))
    .sort((a, b) => b.down - a.down);
}

/** Outages that overlap have one recovery. One that is open, or that a pause ended, has none. */
function recoveryOf(outages: readonly PastOutage[], pauses: readonly Span[]): Report["recovery"] {
  const stops: PastOutage[] = [];
  for (const outage of outages) {
    const last = stops.at(-1);
    if (!last || outage.from > last.to) stops.push({ ...outage });
    else Object.assign(last, { to: Math.max(last.to, outage.to), open: last.open || outage.open });
  }
  const times = stops
    .filter((stop) => !stop.open && !pauses.some(({ from, to }) => wholeSeconds(from) <= stop.to && stop.to < to))
    .map((stop) => lengthOf(without(stop, pauses)))
    .sort((a, b) => a - b);
  const longest = times.at(-1);
  if (longest === undefined) return null;
  const middle = (times.length - 1) / 2;
  const median = ((times[Math.floor(middle)] ?? 0) + (times[Math.ceil(middle)] ?? 0)) / 2;
  return { count: times.length, median, longest };
}
