import { existsSync } from "node:fs";
import { blocksBackwards } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { linesOf } from "../system/text.ts";
import { LEDGER, ledgerPath } from "./files.ts";
import { appendOrWait, waitingLines } from "./in-tree/waiting.ts";

/** Up to this many keys, searching a block for each is less work than splitting it into lines. */
const FEW = 4;

/** A path that a heartbeat can always read. */
export function readableSeenPath(repo: Repo): string {
  const path = ledgerPath(repo, LEDGER.seen);
  return existsSync(path) ? path : "/dev/null";
}

/** Those of `keys` that were never seen. Keys that are reported again are recent, so the search starts at the end. */
export function unseenKeys(repo: Repo, keys: Iterable<string>): Set<string> {
  const unseen = new Set(keys);
  for (const key of waitingLines(repo, LEDGER.seen)) unseen.delete(key);
  if (unseen.size === 0) return unseen;
  for (const block of blocksBackwards(ledgerPath(repo, LEDGER.seen))) {
    if (unseen.size <= FEW && ![...unseen].some((key) => block.includes(key))) continue;
    for (const key of linesOf(block)) unseen.delete(key);
    if (unseen.size === 0) break;
  }
  return unseen;
}

export function markSeen(repo: Repo, keys: readonly string[]): void {
  appendOrWait(repo, LEDGER.seen, keys);
}
