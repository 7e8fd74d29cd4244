import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { codeOf, ifPresent } from "../../src/monitor-api.ts";
import { follow, type Held, startTrail } from "./follow.ts";
import { ifReadable } from "./rotations.ts";
import { statOf } from "./source.ts";
import { trailSchema } from "./trail.ts";

/** What is known of one watched path. It may be a file today and a folder tomorrow. */
export const watchedSchema = z.object({
  /** Missing until the path has been looked at with success. */
  known: z.optional(z.object({ trail: trailSchema, files: z.array(z.tuple([z.string(), z.string()])) })),
  /** Why it cannot be read, once that has been reported. */
  fault: z.optional(z.string()),
});

export type Watched = z.output<typeof watchedSchema>;

export interface Look {
  news: { event: "line" | "file" | "unreadable" | "readable"; text: string }[];
  watched: Watched;
  /** There may be further news already. */
  more: boolean;
}

const UNFINISHED = /^\.|(~|\.(tmp|part|partial|crdownload|swp))$/;

/** What is new at a path. The first look only records what is there. */
export function look(path: string, before: Watched, held: Held, now: number): Look {
  try {
    const result = compare(path, before, held, now);
    if (before.fault) result.news.unshift({ event: "readable", text: `${path} can be read again.` });
    return result;
  } catch (error) {
    const fault = codeOf(error);
    if (!fault) throw error;
    const text = `${path} cannot be read (${fault}), so nothing new in it is reported until it can.`;
    return { news: before.fault ? [] : [{ event: "unreadable", text }], watched: { ...before, fault }, more: false };
  }
}

function compare(path: string, { known }: Watched, held: Held, now: number): Look {
  const stat = statOf(path);
  if (stat && !stat.isFile() && !stat.isDirectory()) {
    throw Object.assign(new Error(`${path} is not a file or a folder`), { code: "not a file or a folder" });
  }
  // A folder that is away, unmounted perhaps, may come back with its files.
  const files = stat?.isDirectory() ? filesIn(path) : (known?.files ?? []);
  if (!known) return { news: [], watched: { known: { trail: startTrail(path, held), files } }, more: false };

  if (stat?.isDirectory()) {
    const old = new Map(known.files);
    const added = files.filter(([name, identity]) => old.get(name) !== identity);
    const news = added.map(([name]) => ({ event: "file" as const, text: `New file: ${join(path, name)}` }));
    return { news, watched: { known: { ...known, files } }, more: false };
  }
  const { lines, trail, more } = follow(path, known.trail, held, now);
  return { news: lines.map((text) => ({ event: "line", text })), watched: { known: { trail, files } }, more };
}

/** Each file's name and identity. A name that is used again, even with the same inode, is another file. */
function filesIn(folder: string): [string, string][] {
  // Names are read as bytes, because one that is not UTF-8 leads nowhere once it is decoded.
  return (ifPresent(() => readdirSync(folder, "buffer")) ?? [])
    .sort((a, b) => a.compare(b))
    .filter((bytes) => !UNFINISHED.test(nameOf(bytes)))
    .flatMap((bytes) =>
      ifReadable((): [string, string][] => {
        const stat = statOf(Buffer.concat([Buffer.from(`${folder}/`), bytes]));
        return stat?.isFile() ? [[nameOf(bytes), `${stat.ino}:${stat.birthtimeNs}`]] : [];
      }),
    );
}

/** A name that is not UTF-8 is written as a shell's `$'…'` takes it. */
function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return Array.from(bytes, (byte) => (byte < 0x80 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`)).join("");
}
