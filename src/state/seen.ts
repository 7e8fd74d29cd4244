import { existsSync } from "node:fs";
import { join } from "node:path";
import { appendLines, linesBackwards } from "../system/files.ts";
import type { Repo } from "../system/repo.ts";

export const SEEN = "logs/intake/seen";

/** A path that a heartbeat can always read. */
export function readableSeenPath(repo: Repo): string {
  const path = join(repo.root, SEEN);
  return existsSync(path) ? path : "/dev/null";
}

/** Those of `keys` that were never seen. Keys that are reported again are recent, so the search starts at the end. */
export function unseenKeys(repo: Repo, keys: Iterable<string>): Set<string> {
  const unseen = new Set(keys);
  if (unseen.size === 0) return unseen;
  for (const key of linesBackwards(join(repo.root, SEEN))) {
    if (unseen.delete(key) && unseen.size === 0) break;
  }
  return unseen;
}

export function markSeen(repo: Repo, keys: readonly string[]): void {
  appendLines(join(repo.root, SEEN), keys);
}
