import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { appendLines, blocksBackwards } from "../system/files.ts";
import type { Repo } from "../system/repo.ts";
import { SECOND } from "../system/time.ts";

export const SEEN = "logs/intake/seen";

/** Up to this many keys, a native search for each is quicker than one pass of ours. */
const FEW = 4;
const HASH_MASK = (1 << 21) - 1;

/** A path that a heartbeat can always read. */
export function readableSeenPath(repo: Repo): string {
  const path = join(repo.root, SEEN);
  return existsSync(path) ? path : "/dev/null";
}

/** Those of `keys` that were never seen. Keys that are reported again are recent, so the search starts at the end. */
export function unseenKeys(repo: Repo, keys: Iterable<string>): Set<string> {
  const unseen = new Set(keys);
  if (unseen.size === 0) return unseen;
  // Making a string of each of a million lines takes most of a second, so only those with a key's hash become one.
  const wanted = new Uint8Array(HASH_MASK + 1);
  for (const key of unseen) {
    eachLine(Buffer.from(key), (hash) => {
      wanted[hash] = 1;
    });
  }
  for (const block of blocksBackwards(join(repo.root, SEEN))) {
    if (unseen.size <= FEW && ![...unseen].some((key) => key.includes("\uFFFD") || block.includes(key))) continue;
    eachLine(block, (hash, start, end) => {
      if (wanted[hash]) unseen.delete(block.toString("utf8", start, end).trim());
    });
    if (unseen.size === 0) break;
  }
  return unseen;
}

export function markSeen(repo: Repo, keys: readonly string[]): void {
  if (keys.length === 0) return;
  const path = join(repo.root, SEEN);
  appendLines(path, keys);
  // Git distrusts a file that changed in the same second as its index, and hashes all of it again at every step.
  const earlier = new Date(Date.now() - 2 * SECOND);
  try {
    utimesSync(path, earlier, earlier);
  } catch {
    // Only the file's owner may do that, and the commit is merely slower without it.
  }
}

/** The hash is of a line's visible ASCII alone, which neither trimming nor decoding changes. */
function eachLine(bytes: Buffer, visit: (hash: number, start: number, end: number) => void): void {
  const { length } = bytes;
  let hash = 0;
  let start = 0;
  for (let at = 0; at < length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte > 32 && byte < 128) hash = (Math.imul(hash, 131) + byte) | 0;
    else if (byte === 10) {
      visit(hash & HASH_MASK, start, at);
      hash = 0;
      start = at + 1;
    }
  }
  visit(hash & HASH_MASK, start, length);
}
