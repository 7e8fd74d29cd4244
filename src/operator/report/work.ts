import { countUsage } from "../../agent/usage/count.ts";
import { cyclesSince } from "../../agent/usage/cycles.ts";
import { type CycleUsage, dateOf } from "../../agent/usage/tally.ts";
import { spentInCycle, spentOnDay } from "../../agent/usage/usage.ts";
import type { LoggedCycle } from "../../ledger/cycle-log/records.ts";
import type { Bot } from "../../state/bot/open.ts";
import { readLock } from "../../state/lock.ts";
import { SECOND, wholeSeconds } from "../../system/time.ts";
import { type Cost, costOf, sumOf } from "../cost.ts";
import type { Report } from "./report.ts";

export interface WorkedCycle {
  /** When it began, or for one that only the cycle log knows, when it ended. */
  at: number;
  ended?: number;
  outcome: "finished" | "quiet" | "open" | "unfinished";
  summary: string;
  /** Null where this host has no record of them. */
  items: CycleUsage["items"] | null;
  tokens: Cost;
}

/** What a bot did in a report's period, and what that cost. */
export interface Work {
  /** The sum of `days`. */
  tokens: Cost;
  /** By date, from the day on which counting began. */
  days: Map<string, Cost>;
  /** Oldest first. */
  cycles: WorkedCycle[];
  /** Why some days are unknown. */
  unknown: string[];
}

/** A cycle's end is noted at most this long before its line in the cycle log. */
const CLOSING_TIME = 10 * SECOND;

export async function readWork(bot: Bot, report: Report): Promise<Work> {
  const { settings } = bot;
  const counted = await countUsage(bot);
  const first = dateOf(Math.min(counted.tally.since ?? report.to, report.to), settings.timezone);
  const dates = report.days.map(({ date }) => date).filter((date) => date >= first);
  const spent = dates.map((date) => ({ date, ...spentOnDay(counted, date, settings.timezone) }));
  const days = new Map(spent.map((day) => [day.date, costOf(day, settings)]));

  const open = readLock(bot)?.progress?.serial;
  const noted = cyclesSince(bot, counted.tally, report.from);
  const { lines, unmatched } = matchLines(noted, report.finished);
  const known = noted.map(
    (cycle): WorkedCycle => ({
      at: cycle.began,
      ended: cycle.ended,
      outcome: outcomeOf(cycle, open),
      summary: lines.get(cycle)?.summary ?? "",
      items: cycle.items,
      tokens: costOf(spentInCycle(counted, cycle), settings),
    }),
  );
  const logged = unmatched.map(
    ({ at, summary = "" }): WorkedCycle => ({
      at,
      ended: at,
      outcome: "finished",
      summary,
      items: null,
      tokens: "unknown",
    }),
  );
  return {
    tokens: sumOf([...days.values()]),
    days,
    cycles: [...known, ...logged].sort((one, other) => one.at - other.at),
    unknown: [...new Set(spent.flatMap(({ unknown }) => unknown ?? []))],
  };
}

function outcomeOf({ serial, ended, items }: CycleUsage, open: number | undefined): WorkedCycle["outcome"] {
  if (ended !== undefined) return "finished";
  if (serial === open) return "open";
  return items.length > 0 ? "unfinished" : "quiet";
}

/** Pairs the cycles that this host noted with the lines that finished them. Both lists are oldest first. */
function matchLines(noted: readonly CycleUsage[], finished: readonly LoggedCycle[]) {
  const lines = new Map<CycleUsage, LoggedCycle>();
  let next = 0;
  for (const cycle of noted) {
    if (cycle.ended === undefined) continue;
    while ((finished[next]?.at ?? Infinity) < wholeSeconds(cycle.ended)) next++;
    const line = finished[next];
    if (!line || line.at > cycle.ended + CLOSING_TIME) continue;
    lines.set(cycle, line);
    next++;
  }
  const matched = new Set(lines.values());
  return { lines, unmatched: finished.filter((line) => !matched.has(line)) };
}

/** The cycles that had something to do. */
export function busyCycles({ cycles }: Work): WorkedCycle[] {
  return cycles.filter(({ outcome }) => outcome !== "quiet");
}

/** What a cycle did, in the agent's words where it left any. */
export function headlineOf({ outcome, summary }: WorkedCycle): string {
  return (
    summary || { finished: "No summary", quiet: "Nothing new", open: "Still open", unfinished: "Not finished" }[outcome]
  );
}
