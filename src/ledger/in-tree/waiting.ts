// A change to logs/ can stop `git rebase --continue` or `git switch`. Such a change waits in the state folder, where
// readers find it, until it can go into the tree.
import { existsSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { withState } from "../../state/store/state-file.ts";
import {
  appendLines,
  linesBackwards,
  readText,
  removeFile,
  replaceFile,
  statIfPresent,
} from "../../system/files/files.ts";
import { unfinishedOperation } from "../../system/git/checkout.ts";
import type { Repo } from "../../system/git/repo.ts";
import { linesOf } from "../../system/text.ts";
import { stateBranch } from "../branch/live.ts";
import { LEDGER, ledgerPath } from "../files.ts";

const APPENDED = [LEDGER.cycleLog, LEDGER.outages, LEDGER.seen];
type Appended = (typeof APPENDED)[number];

/** Whether git is in the middle of the tree that holds the ledger. */
export function isTreeBusy(repo: Repo): boolean {
  return !stateBranch(repo) && unfinishedOperation(repo) !== undefined;
}

export function waitingPath(repo: Repo, name: Appended | typeof LEDGER.watermark): string {
  return join(repo.stateDir, "waiting", basename(name));
}

export function waitingLines(repo: Repo, name: Appended): string[] {
  return linesOf(readText(waitingPath(repo, name)) ?? "");
}

/** Appends lines after any that waited, or has them wait too. Gives a function that takes them out again. */
export function appendOrWait(
  repo: Repo,
  name: Appended,
  lines: readonly string[],
  wait = isTreeBusy(repo),
): () => void {
  if (!wait) moveWaitingLines(repo, name);
  const path = wait ? waitingPath(repo, name) : ledgerPath(repo, name);
  const size = statIfPresent(path)?.size ?? 0;
  appendLines(path, lines);
  return () => truncateSync(path, size);
}

/** Puts all that waited into the ledger, for a commit that follows at once. The caller holds the command lock. */
export async function moveWaiting(repo: Repo): Promise<void> {
  for (const name of APPENDED) {
    if (existsSync(waitingPath(repo, name))) await withState(repo, () => moveWaitingLines(repo, name));
  }
  const watermark = readText(waitingPath(repo, LEDGER.watermark));
  if (watermark === undefined) return;
  replaceFile(ledgerPath(repo, LEDGER.watermark), watermark);
  removeFile(waitingPath(repo, LEDGER.watermark));
}

function moveWaitingLines(repo: Repo, name: Appended): void {
  if (!existsSync(waitingPath(repo, name))) return;
  const lines = waitingLines(repo, name);
  // A move that was killed may have appended them already.
  const moved = new Set(linesBackwards(ledgerPath(repo, name), lines.length + 1));
  appendLines(
    ledgerPath(repo, name),
    lines.filter((line) => !moved.has(line)),
  );
  removeFile(waitingPath(repo, name));
}
