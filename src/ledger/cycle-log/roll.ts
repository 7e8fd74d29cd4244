import { readFileSync } from "node:fs";
import { decode } from "../../system/decode.ts";
import { appendLines, readStart, readText, replaceFile, statIfPresent } from "../../system/files/files.ts";
import { isDiskFault } from "../../system/files/memory-fallback.ts";
import type { Repo } from "../../system/git/repo.ts";
import { linesOf } from "../../system/text.ts";
import { DAY, parseTime } from "../../system/time.ts";
import { LEDGER, ledgerPath } from "../files.ts";
import { isTreeBusy } from "../in-tree/waiting.ts";
import { nextArchive } from "./archive.ts";

const KEEP = 2 * DAY;
/** A roll waits for this much log, twice as old as what is kept, so that it is rare and its files are few. */
const WORTH_ROLLING = 256 << 10;

/** Moves lines older than 48 hours into the archive. The caller holds the command lock. */
export function rollLog(repo: Repo): void {
  const path = ledgerPath(repo, LEDGER.cycleLog);
  if ((statIfPresent(path)?.size ?? 0) < WORTH_ROLLING || isTreeBusy(repo)) return;
  const now = repo.now();
  if (!timesIn(readStart(path, 4096)).some((time) => time < now - 2 * KEEP)) return;

  const log = readFileSync(path);
  const cut = firstRecent(log, now);
  if (cut === 0) return;
  const old = log.subarray(0, cut);
  try {
    carryOutages(repo, old);
    replaceFile(nextArchive(repo), old);
    replaceFile(path, log.subarray(cut));
  } catch (error) {
    // A disk may have room for the cycle and none for a second copy of the log. The roll can wait.
    if (!isDiskFault(error)) throw error;
  }
}

/** An old bot's outages are looked for in the live log only, so they move to their own file, once. */
function carryOutages(repo: Repo, old: Buffer): void {
  if (!old.includes('"outage')) return;
  const path = ledgerPath(repo, LEDGER.outages);
  const identity = (line: string) => `${line.includes('"outage-end"')} ${/"started"\s*:\s*"([^"]*)"/.exec(line)?.[1]}`;
  const known = new Set(linesOf(readText(path) ?? "").map(identity));
  const records = linesOf(decode(old)).filter((line) => /"outcome"\s*:\s*"outage/.test(line));
  appendLines(
    path,
    records.filter((line) => !known.has(identity(line))),
  );
}

/** The offset of the first line of the last 48 hours. A line dated in the future must not hold up every roll. */
function firstRecent(log: Buffer, now: number): number {
  for (let start = 0; start < log.length; ) {
    const end = log.indexOf(10, start) + 1 || log.length;
    const [at] = timesIn(log.subarray(start, end));
    if (end === log.length || (at !== undefined && at >= now - KEEP && at <= now)) return start;
    start = end;
  }
  return 0;
}

function timesIn(bytes: Buffer): number[] {
  return [...decode(bytes).matchAll(/"at"\s*:\s*"([^"]*)"/g)].flatMap(([, text = ""]) => parseTime(text) ?? []);
}
