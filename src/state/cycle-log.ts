import { join } from "node:path";
import * as z from "zod/mini";
import { appendLines } from "../system/files.ts";
import type { Repo } from "../system/repo.ts";
import { parseJson } from "../system/text.ts";
import { SECOND } from "../system/time.ts";
import { CYCLE_LOG, logBackwards } from "./log-archive.ts";
import { storedTime } from "./stored-time.ts";

export interface Failure {
  input: string;
  error: string;
}

export interface CheckLine {
  at: string;
  outcome: "nothing-new" | "new" | "degraded";
  inputs: Record<string, { ok: boolean; new: number }>;
  new: number;
  failed: Failure[];
  watermark: string | null;
  redelivered?: number;
  /** Why the loop was woken, from `nudge --now --reason`. */
  reason?: string;
  /** For a quiet cycle: the wake that it promised. */
  due?: string;
}

export interface FinishLine {
  at: string;
  outcome: "finished";
  records: number;
  watermark: string | null;
  degraded: boolean;
  summary?: string;
  due: string;
}

// Only the time and the outcome are needed to count a line as a cycle.
const cycleSchema = z.object({
  at: storedTime,
  outcome: z.enum(["nothing-new", "new", "degraded", "finished"]),
  new: z.catch(z.optional(z.number()), undefined),
  due: z.catch(z.optional(storedTime), undefined),
  failed: z.catch(z.array(z.object({ input: z.string(), error: z.catch(z.string(), "") })), []),
});

export type LoggedCycle = z.output<typeof cycleSchema>;

/** A line this far ahead of the clock is still believed, to allow for rounding and a small correction. */
const SKEW = 2 * SECOND;

export function appendCycle(repo: Repo, line: CheckLine | FinishLine): void {
  appendLines(join(repo.root, CYCLE_LOG), [JSON.stringify(line)]);
}

/** Logged cycles, newest first. Torn lines, and lines dated after `now`, are passed over. */
export function* cyclesBackwards(repo: Repo, now = repo.now()): Generator<LoggedCycle> {
  for (const line of logBackwards(repo)) {
    const parsed = cycleSchema.safeParse(parseJson(line));
    if (parsed.success && parsed.data.at <= now + SKEW) yield parsed.data;
  }
}

/** The newest cycle that fits, looking no further back than `since`. */
export function findCycle(
  repo: Repo,
  fits: (cycle: LoggedCycle) => boolean = () => true,
  since = -Infinity,
): LoggedCycle | undefined {
  for (const cycle of cyclesBackwards(repo)) {
    if (cycle.at < since) break;
    if (fits(cycle)) return cycle;
  }
  return undefined;
}

/** Only a cycle that ran to its end shows that the loop works. */
export function isComplete(cycle: LoggedCycle): boolean {
  return cycle.outcome === "finished" || cycle.outcome === "nothing-new";
}

export function isArrival(cycle: LoggedCycle): boolean {
  return cycle.outcome !== "finished" && (cycle.new === undefined ? cycle.outcome === "new" : cycle.new > 0);
}

/** The last `limit` whole records as they were written, oldest first. */
export function tailOfLog(repo: Repo, limit: number): string[] {
  const lines: string[] = [];
  for (const line of logBackwards(repo)) {
    if (lines.length >= limit) break;
    if (parseJson(line) !== undefined) lines.push(line);
  }
  return lines.reverse();
}
