import * as z from "zod/mini";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { storedTime } from "../../state/stored-time.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { SECOND } from "../../system/time.ts";
import { LEDGER } from "../files.ts";
import { rememberLine, woundBackLines } from "../in-tree/recent-lines.ts";
import { appendOrWait } from "../in-tree/waiting.ts";
import { logBackwards } from "./archive.ts";

export interface Failure {
  input: string;
  error: string;
}

/** The `input` of the failure that a failed commit of `logs/` is logged as. */
export const COMMIT = "commit";

/** Who ran a check: the agent, as part of a cycle, the check's unit, or anyone else with a bare `check`. */
export type Checker = "agent" | "unit" | "hand";

export interface CheckLine {
  at: string;
  /** Missing only for a peek, which is not logged. */
  by?: Checker;
  outcome: "nothing-new" | "new" | "degraded";
  inputs: Record<string, { ok: boolean; new: number }>;
  new: number;
  failed: Failure[];
  watermark: string | null;
  redelivered?: number;
  /** Why the loop was woken, from `nudge --now --reason`. */
  reason?: string;
  /** For a quiet cycle, the wake that it promised. For the unit's check, the next one. */
  due?: string;
  /** Set by a cycle that ran no heartbeats. Its failures include those of the last check that did. */
  inbox_only?: true;
}

export interface FinishLine {
  at: string;
  outcome: "finished";
  records: number;
  watermark: string | null;
  degraded: boolean;
  summary?: string;
  /** Set when the line could not be committed. */
  failed?: Failure[];
  /** Missing on systemd's clock, where the agent promises no wake. */
  due?: string;
}

// Only the time and the outcome are needed to count a line as a cycle.
const cycleSchema = z.object({
  at: storedTime,
  outcome: z.enum(["nothing-new", "new", "degraded", "finished"]),
  // Lines from before this field count as the agent's.
  by: z.catch(z.string(), "agent"),
  new: z.catch(z.optional(z.number()), undefined),
  summary: z.catch(z.optional(z.string()), undefined),
  due: z.catch(z.optional(storedTime), undefined),
  inbox_only: z.catch(z.boolean(), false),
  failed: z.catch(z.array(z.object({ input: z.string(), error: z.catch(z.string(), "") })), []),
});

export type LoggedCycle = z.output<typeof cycleSchema>;

/** A line this far ahead of the clock is still believed, to allow for rounding and a small correction. */
const SKEW = 2 * SECOND;

/** The fields that may quote a secret. */
const FREE_TEXT = ["reason", "summary", "error"];

/** Gives a function that takes the line out again. The caller holds the command lock. */
export function appendCycle(bot: Bot, line: CheckLine | FinishLine): () => void {
  const redacted = (field: string, value: unknown) =>
    typeof value === "string" && FREE_TEXT.includes(field) ? withoutSecrets(bot, value) : value;
  const text = JSON.stringify(line, redacted);
  const remove = appendOrWait(bot, LEDGER.cycleLog, [text]);
  const forget = rememberLine(bot, text);
  return () => {
    forget();
    remove();
  };
}

/** Every check and finish, whoever ran it, newest first. Torn lines, and lines dated after `now`, are passed over. */
export function recordsBackwards(repo: Repo, now = repo.now()): Generator<LoggedCycle> {
  return recordsIn(linesSeenHere(repo), now);
}

function* recordsIn(lines: Iterable<string>, now: number): Generator<LoggedCycle> {
  for (const line of lines) {
    const parsed = cycleSchema.safeParse(parseJson(line));
    if (parsed.success && parsed.data.at <= now + SKEW) yield parsed.data;
  }
}

/** A day of the unit's checks can be thousands of lines, which are not worth parsing only to be passed over. */
function* withoutUnitChecks(lines: Iterable<string>): Generator<string> {
  for (const line of lines) if (!line.includes('"by":"unit"')) yield line;
}

function* linesSeenHere(repo: Repo): Generator<string> {
  yield* woundBackLines(repo);
  yield* logBackwards(repo);
}

/** The agent's records, newest first. Only they show that the loop lives. */
export function* cyclesBackwards(repo: Repo, now = repo.now()): Generator<LoggedCycle> {
  for (const record of recordsIn(withoutUnitChecks(linesSeenHere(repo)), now)) if (record.by === "agent") yield record;
}

/** The newest record that fits, looking no further back than `since`. */
export function findRecord(
  repo: Repo,
  fits: (record: LoggedCycle) => boolean,
  since = -Infinity,
): LoggedCycle | undefined {
  for (const record of recordsBackwards(repo)) {
    if (record.at < since) break;
    if (fits(record)) return record;
  }
  return undefined;
}

/** The agent's newest record that fits. */
export function findCycle(repo: Repo, fits: (cycle: LoggedCycle) => boolean = () => true): LoggedCycle | undefined {
  for (const cycle of cyclesBackwards(repo)) if (fits(cycle)) return cycle;
  return undefined;
}

/** Whether a cycle ran to its end. */
export function isComplete(cycle: LoggedCycle): boolean {
  return cycle.outcome === "finished" || cycle.outcome === "nothing-new";
}

/** Whether a record shows the agent keeping the time. On systemd's clock its lines promise no wake. */
export function isOnAgentClock({ by, outcome, due, inbox_only }: LoggedCycle): boolean {
  return by === "agent" && (due !== undefined || (outcome !== "finished" && !inbox_only));
}

export function isUncommitted(cycle: LoggedCycle): boolean {
  return cycle.failed.some(({ input }) => input === COMMIT);
}

/** Only a cycle that ran to its end and was committed shows that the loop works again. */
export function endsOutage(cycle: LoggedCycle): boolean {
  return isComplete(cycle) && !isUncommitted(cycle);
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
