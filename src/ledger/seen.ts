import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { appendLines, blocksBackwards } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { SECOND } from "../system/time.ts";

export const SEEN = "logs/intake/seen";

/** Up to this many keys, a native search for each is quicker than one pass of ours. */
const FEW = 4;
const UNHASHED = 1 << 21;
const GOLDEN = 0x9e3779b1 | 0;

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
  // A bit for each hash, so that the table stays in the processor's cache.
  const wanted = new Int32Array(UNHASHED / 32 + 1);
  const want = (hash: number) => {
    wanted[hash >> 5] = (wanted[hash >> 5] ?? 0) | (1 << (hash & 31));
  };
  const listed = [...unseen].join("\n");
  eachLine(Buffer.from(listed), want);
  want(UNHASHED);
  // Bytes that are not UTF-8 read as this character, so only decoding finds a key that has it.
  const decodeAll = listed.includes("\uFFFD");
  if (decodeAll) wanted.fill(-1);
  for (const block of blocksBackwards(join(repo.root, SEEN))) {
    if (!decodeAll && unseen.size <= FEW && ![...unseen].some((key) => block.includes(key))) continue;
    eachLine(block, (hash, start, end) => {
      if ((wanted[hash >> 5] ?? 0) & (1 << (hash & 31))) unseen.delete(block.toString("utf8", start, end).trim());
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

/** Visits each line with a 21-bit hash of its bytes, or with UNHASHED if it is tiny or may need trimming. */
function eachLine(bytes: Buffer, visit: (hash: number, start: number, end: number) => void): void {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0, next = 0; start < length; start = next + 1) {
    next = start;
    while (next + 4 <= length && !hasNewline(view.getInt32(next, true))) next += 4;
    while (next < length && bytes[next] !== 10) next++;
    const end = next > start && view.getUint8(next - 1) === 13 ? next - 1 : next;
    visit(hashOf(view, start, end), start, end);
  }
}

/** Looks at four bytes at once: only a zero byte borrows into its own clear top bit. */
function hasNewline(word: number): boolean {
  const zeroed = word ^ 0x0a0a0a0a;
  return ((zeroed - 0x01010101) & ~zeroed & 0x80808080) !== 0;
}

function hashOf(view: DataView, start: number, end: number): number {
  // As signed bytes, all but visible ASCII are 32 or less.
  if (end - start < 4 || view.getInt8(start) <= 32 || view.getInt8(end - 1) <= 32) return UNHASHED;
  let hash = view.getInt32(end - 4);
  for (let at = start; at < end - 4; at += 4) hash = Math.imul(hash ^ view.getInt32(at), GOLDEN) ^ (hash >>> 15);
  return Math.imul(hash, GOLDEN) >>> 11;
}
