import * as z from "zod/mini";
import { decode } from "../../src/monitor-api.ts";
import type { Source } from "./source.ts";

/** How far a file has been read. Inodes are reused and files are refilled, so it also knows the file by its bytes. */
export const cursorSchema = z.object({
  inode: z.string(),
  offset: z.number(),
  /** The first bytes of the file, and the last before the offset, in base64. */
  head: z.string(),
  tail: z.string(),
  /** The offset is inside a line that was too long. */
  skipping: z.optional(z.boolean()),
  /** The size when first watched. A line that ends by here is not news. */
  floor: z.optional(z.number()),
  /** The file is an archive, and all of it has been read. */
  finished: z.optional(z.boolean()),
});

export type Cursor = z.output<typeof cursorSchema>;

const SAMPLE = 512;
const CHUNK = 1 << 17;

export function cursorAt(source: Source, offset: number): Cursor {
  const length = Math.min(offset, SAMPLE);
  const sample = (start: number) => source.read(start, length).toString("base64");
  return { inode: source.inode, offset, head: sample(0), tail: sample(offset - length) };
}

/** A cursor past all that the file holds. A half-written line is reported whole, if it is ever finished. */
export function cursorAtEnd(source: Source): Cursor {
  const floor = source.size();
  const start = Math.max(0, floor - CHUNK);
  return { ...cursorAt(source, start + source.read(start, floor - start).lastIndexOf("\n") + 1), floor };
}

/** Whether the file holds what the cursor has read. */
export function fits(cursor: Cursor, source: Source): boolean {
  const { head, tail } = cursorAt(source, cursor.offset);
  return head === cursor.head && tail === cursor.tail;
}

/** Whether the file is a copy that was made before the cursor got so far. */
export function isEarlierCopy(cursor: Cursor, source: Source): boolean {
  const start = source.read(0, SAMPLE);
  return source.size() < cursor.offset && Buffer.from(cursor.head, "base64").subarray(0, start.length).equals(start);
}

/** The next lines, a chunk at a time. An unfinished last line waits, unless the file is `over`. */
export function readLines(source: Source, cursor: Cursor, over: boolean): { lines: string[]; cursor: Cursor } {
  const chunk = source.read(cursor.offset, CHUNK);
  const lines: string[] = [];
  let { skipping } = cursor;
  // A writer that does not append leaves a hole of zeros after a truncation.
  let start = chunk.findIndex((byte) => byte !== 0);
  if (start < 0) start = chunk.length;
  while (start < chunk.length) {
    const newline = chunk.indexOf("\n", start);
    const whole = newline >= 0 || (over && chunk.length < CHUNK);
    if (!whole && !skipping && chunk.length - start < CHUNK) break;
    const end = newline < 0 ? chunk.length : newline;
    const isNews = !skipping && cursor.offset + end > (cursor.floor ?? 0);
    if (isNews) lines.push(decode(chunk.subarray(start, end)).replace(/\r$/, ""));
    skipping = !whole;
    start = newline < 0 ? end : end + 1;
  }
  if (start === 0) return { lines, cursor };
  const moved = { ...cursorAt(source, cursor.offset + start), skipping, floor: cursor.floor };
  // The file may have been truncated or refilled while it was being read.
  const intact = fits(cursor, source) && source.read(cursor.offset, start).equals(chunk.subarray(0, start));
  return intact ? { lines: lines.filter((line) => line.trim()), cursor: moved } : { lines: [], cursor };
}
