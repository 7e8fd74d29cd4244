import { MINUTE, SECOND } from "../../src/monitor-api.ts";
import { cursorAtEnd, fits, readLines } from "./cursor.ts";
import { ifReadable, renamed, rotationsOf } from "./rotations.ts";
import { openSource, type Source, statOf } from "./source.ts";
import { assignCursors, type LogFiles, type Trail } from "./trail.ts";

/** One log's open files, by inode. Holding them keeps the rest of a deleted or moved file within reach. */
export type Held = Map<string, Source>;

/** Compression may round a file's time down to the second. */
const TIME_SLACK = 2 * SECOND;
/** How long a writer has to finish its line in a rotated file, and to move on from one that we cannot find again. */
const WAIT_LIMIT = { line: 5 * SECOND, file: MINUTE };
const MAX_UNMATCHED_CURSORS = 4;

/** A trail that starts at the end of what the log holds now. */
export function startTrail(path: string, held: Held): Trail {
  const newest = rotationsOf(path).at(-1)?.modified ?? 0;
  const { current, earlier, since } = gather(path, { earlier: [], since: newest }, held);
  return { current: current && cursorAtEnd(current), earlier: earlier.map(cursorAtEnd), since };
}

/** The next lines of a log, in the order written. With `more`, there may be further ones already. */
export function follow(
  path: string,
  before: Trail,
  held: Held,
  now: number,
): { lines: string[]; trail: Trail; more: boolean } {
  const logFiles = gather(path, before, held);
  const { cursors, unmatched } = assignCursors(logFiles, before);
  let lines: string[] = [];
  let more = false;
  for (const [source, cursor] of cursors) {
    const idle = source === logFiles.current ? 0 : now - source.touched();
    const read = cursor.finished
      ? { lines, cursor }
      : readLines(source, cursor, source.packed || idle > WAIT_LIMIT.line);
    lines = read.lines;
    more = read.cursor.offset > cursor.offset;
    cursors.set(source, source.packed && !more ? { ...cursor, finished: true } : read.cursor);
    if (more) break;
    if (idle > WAIT_LIMIT.file) release(held, source);
  }
  for (const source of logFiles.earlier) if (!cursors.has(source) || (source.packed && !more)) release(held, source);
  const earlier = [
    ...logFiles.earlier.flatMap((source) => cursors.get(source) ?? []),
    ...unmatched.slice(0, MAX_UNMATCHED_CURSORS),
  ];
  const current = logFiles.current && cursors.get(logFiles.current);
  return { lines, more, trail: { current, earlier, since: more ? before.since : logFiles.since } };
}

export function release(held: Held, source: Source): void {
  if (held.delete(source.inode)) source.close();
}

function gather(path: string, trail: Trail, held: Held): LogFiles {
  const hold = (file: { path: string; inode: string }) => {
    const opened = held.get(file.inode) ?? openSource(file.path, file.path !== path && file.path.endsWith(".gz"));
    if (!opened) return [];
    const source = held.get(opened.inode) ?? opened;
    if (source !== opened) opened.close();
    held.set(source.inode, source);
    return [source];
  };
  const stat = statOf(path);
  const [current] = stat?.isFile() ? hold({ path, inode: String(stat.ino) }) : [];
  const rotations = rotationsOf(path).filter(({ modified }) => modified >= trail.since - TIME_SLACK);
  const rotated = new Set(rotations.flatMap((file) => ifReadable(() => hold(file))));
  if (trail.current && !held.has(trail.current.inode)) {
    const moved = renamed(path, trail.current.inode);
    const [source] = moved ? ifReadable(() => hold(moved)) : [];
    // Any other file may have been given the inode of a deleted one.
    if (source && !(trail.current.offset > 0 && fits(trail.current, source))) release(held, source);
  }
  const earlier = [...[...held.values()].filter((source) => !rotated.has(source)), ...rotated];
  // The time of a file that is dated ahead would hide the rotations until then.
  const since = Math.max(
    trail.since,
    Number(stat && stat.mtimeMs < stat.ctimeMs ? stat.mtimeMs : (stat?.ctimeMs ?? 0)),
  );
  return { current, earlier: earlier.filter((source) => source !== current), rotated, since };
}
