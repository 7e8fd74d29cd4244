import * as z from "zod/mini";
import { type Cursor, cursorAt, cursorSchema, fits, isEarlierCopy } from "./cursor.ts";
import { endOfCommonLines, type Source } from "./source.ts";

/** What has been read of a log: of the file at its path, and of those that were there before. */
export const trailSchema = z.object({
  current: z.optional(cursorSchema),
  earlier: z.array(cursorSchema),
  /** A rotated file that was last written before this holds nothing new. */
  since: z.number(),
});

export type Trail = z.output<typeof trailSchema>;

/** The files that make up a log now. */
export interface LogFiles {
  current?: Source;
  /** Oldest first. */
  earlier: Source[];
  /** Those of `earlier` that bear a rotated name. */
  rotated: Set<Source>;
  since: number;
}

/** Gives each file that is to be read its cursor, oldest file first. `unmatched` are those whose file was not found. */
export function assignCursors(
  { current, earlier, rotated }: LogFiles,
  trail: Trail,
): { cursors: Map<Source, Cursor>; unmatched: Cursor[] } {
  const free = new Set([...(trail.current ? [trail.current] : []), ...trail.earlier]);
  const take = (source: Source, test: (cursor: Cursor) => boolean) => {
    const cursor = [...free].find(test);
    return cursor && free.delete(cursor) ? { ...cursor, inode: source.inode } : undefined;
  };
  const own = (source: Source) => (cursor: Cursor) =>
    cursor.inode === source.inode && (cursor.finished ? source.packed : fits(cursor, source));
  const sameBytes = (source: Source) => (cursor: Cursor) =>
    !cursor.finished && cursor.offset + (cursor.floor ?? 0) > 0 && fits(cursor, source);

  let latest = current && take(current, (cursor) => cursor.inode === trail.current?.inode && own(current)(cursor));
  const inPlace = latest && current;
  const known = new Map(earlier.map((source) => [source, take(source, own(source))]));
  const cursors = new Map<Source, Cursor>();
  // A file that was replaced, not rotated, has a replacement that may start with its content, read or not.
  let replaced = earlier.find((source) => !rotated.has(source) && source.inode === trail.current?.inode);
  const inherit = (replacement: Source) => {
    const [old, cursor] = [replaced, replaced && known.get(replaced)];
    if (!old || !cursor || old.size() === 0 || !fits(cursor, replacement)) return undefined;
    const commonEnd = endOfCommonLines(old, replacement, cursor.offset);
    if (commonEnd === 0) return undefined;
    replaced = undefined;
    if (commonEnd < Infinity) return cursorAt(replacement, commonEnd);
    cursors.delete(old);
    return { ...cursor, inode: replacement.inode };
  };
  for (const [source, mine] of known) {
    let cursor = mine;
    if (!cursor && rotated.has(source)) {
      // This is empty, or the copy of a copytruncate whose truncation is still to come.
      if (source.size() === 0 || (inPlace && endOfCommonLines(source, inPlace, 0) === Infinity)) continue;
      const isRepeat =
        source.packed &&
        [...known].some(([other, its]) => its && !other.packed && endOfCommonLines(source, other, 0) === Infinity);
      cursor = isRepeat ? undefined : (inherit(source) ?? take(source, sameBytes(source)));
      const isOld = isRepeat || (!cursor && take(source, (each) => isEarlierCopy(each, source)));
      cursor ??= cursorAt(source, isOld ? source.size() : 0);
    }
    if (cursor) cursors.set(source, cursor);
  }
  if (current) {
    latest ??= inherit(current) ?? take(current, (cursor) => cursor === trail.current && sameBytes(current)(cursor));
    cursors.set(current, latest ?? cursorAt(current, 0));
  }
  // A cursor from before a truncation must not claim the file again when it repeats itself.
  const unmatched = [...free].map((cursor) => (cursor.inode === current?.inode ? { ...cursor, inode: "" } : cursor));
  return { cursors, unmatched: unmatched.filter(({ offset }) => offset > 0) };
}
