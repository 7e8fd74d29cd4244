import * as z from "zod/mini";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { withState } from "../state/store/state-file.ts";
import { storedTime } from "../state/stored-time.ts";
import { linesBackwards, readText } from "../system/files/files.ts";
import { differsOnAnyBranch } from "../system/git/branches.ts";
import type { Repo } from "../system/git/repo.ts";
import { parseJson } from "../system/json.ts";
import { linesOf } from "../system/text.ts";
import { stamp, wholeSeconds } from "../system/time.ts";
import { stateBranch } from "./branch/live.ts";
import { LEDGER, ledgerPath } from "./files.ts";
import { appendOrWait, isTreeBusy, waitingLines } from "./in-tree/waiting.ts";

export const OUTAGE_KINDS = ["failed-turn", "refused", "plan-limit", "session-ended", "stopped"] as const;
export type OutageKind = (typeof OUTAGE_KINDS)[number];

export interface Outage {
  kind: string;
  started: number;
  ended: number | null;
  note: string;
}

const recordSchema = z.union([
  z.object({
    outcome: z.literal("outage"),
    kind: z.string(),
    started: storedTime,
    ended: z.nullish(storedTime),
    note: z.catch(z.string(), ""),
  }),
  z.object({ outcome: z.literal("outage-end"), started: storedTime, ended: storedTime }),
]);

/** How far into the cycle log the commands that run all day look for an old bot's outage records. */
const RECENT_LINES = 200;

/** Every outage, oldest first. */
export function readOutages(repo: Repo, cycleLines = Infinity): Outage[] {
  const parse = (lines: string[]) => lines.flatMap((line) => recordSchema.safeParse(parseJson(line)).data ?? []);
  // In this order, a line that is being moved is seen at least once.
  const waiting = waitingLines(repo, LEDGER.outages);
  const written = linesOf(readText(ledgerPath(repo, LEDGER.outages)) ?? "");
  const current = parse([...written, ...waiting.filter((line) => !written.includes(line))]);
  // An old bot may have written one record to both files.
  const old = parse(recordsInCycleLog(repo, cycleLines)).filter(
    (record) => !current.some(({ outcome, started }) => outcome === record.outcome && started === record.started),
  );
  const records = [...old, ...current];
  const ends = new Map<number, number[]>();
  for (const { outcome, started, ended } of records) {
    if (outcome === "outage-end") ends.set(wholeSeconds(started), [...(ends.get(wholeSeconds(started)) ?? []), ended]);
  }
  return records
    .filter((record) => record.outcome === "outage")
    .map(({ kind, started, ended, note }) => ({
      kind,
      started,
      ended: ended ?? ends.get(wholeSeconds(started))?.shift() ?? null,
      note,
    }))
    .sort((a, b) => a.started - b.started);
}

export function openOutages(repo: Repo): Outage[] {
  return readOutages(repo, RECENT_LINES).filter((outage) => outage.ended === null);
}

/** The caller is inside `withState`. */
export function recordOutage(repo: Repo | Bot, { kind, started, ended, note }: Outage): void {
  const times = { started: stamp(started), ended: ended === null ? null : stamp(ended) };
  append(repo, [{ outcome: "outage", kind, ...times, note: withoutSecrets(repo, note) }]);
}

/** Records an outage unless one is open or overlaps it, since several observers may see the same stop. */
export async function recordOutageOnce(bot: Bot, outage: Outage & { kind: OutageKind }): Promise<void> {
  const isKnown = () =>
    readOutages(bot, RECENT_LINES).some(
      ({ ended }) => ended === null || (ended > outage.started && ended <= bot.now()),
    );
  if (isKnown()) return;
  await withState(bot, () => {
    if (!isKnown()) recordOutage(bot, outage);
  });
}

/** Ends the outages that `select` gives, at `ended`. */
export async function endOutages(repo: Repo, ended: number, select = () => openOutages(repo)): Promise<Outage[]> {
  if (select().length === 0) return [];
  return withState(repo, () => {
    const closed = select().map((outage) => ({ ...outage, ended: Math.max(ended, outage.started) }));
    append(
      repo,
      closed.map((each) => ({ outcome: "outage-end", started: stamp(each.started), ended: stamp(each.ended) })),
    );
    return closed;
  });
}

function append(repo: Repo, records: readonly object[]): void {
  if (repo.readOnly) return;
  const at = stamp(repo.now());
  const lines = records.map((record) => JSON.stringify({ at, ...record }));
  // No commit follows until the next check, and git refuses to switch while a file that it must replace has changes.
  const wait = isTreeBusy(repo) || (!stateBranch(repo) && differsOnAnyBranch(repo, LEDGER.outages));
  appendOrWait(repo, LEDGER.outages, lines, wait);
}

function recordsInCycleLog(repo: Repo, limit: number): string[] {
  const found: string[] = [];
  for (const line of linesBackwards(ledgerPath(repo, LEDGER.cycleLog), limit)) {
    if (line.includes('"outage')) found.push(line);
  }
  return found.reverse();
}
