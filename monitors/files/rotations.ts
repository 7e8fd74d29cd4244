import { basename, dirname, extname, join } from "node:path";
import { codeOf, listFolder } from "../../src/monitor-api.ts";
import { statOf } from "./source.ts";

export interface Sibling {
  path: string;
  inode: string;
  modified: number;
}

/** The files that a log was rotated to, such as `app.log.1`, `app.log-20300101.gz` and `app-2030-01-01.log`, oldest first. */
export function rotationsOf(path: string): Sibling[] {
  const extension = extname(path);
  const stem = basename(path, extension);
  const isRotation = (name: string) =>
    (name.startsWith(stem + extension) && /^[._-](\d[\d_.T:-]*|old)$/.test(name.slice((stem + extension).length))) ||
    (name.startsWith(stem) &&
      name.endsWith(extension) &&
      /^[._-]\d{4}-?\d\d-?\d\d[\d_.T:-]*$/.test(name.slice(stem.length, name.length - extension.length)));
  const found = siblings(path, (name) => isRotation(name.replace(/\.gz$/, "")));
  const plain = new Set(found.map((each) => each.path));
  return found
    .filter((each) => !(each.path.endsWith(".gz") && plain.has(each.path.slice(0, -3))))
    .sort((a, b) => a.modified - b.modified || numberOf(b) - numberOf(a) || (a.path < b.path ? -1 : 1));
}

/** The file that was renamed, to any name in the same folder. */
export function renamed(path: string, inode: string): Sibling | undefined {
  return siblings(path, () => true).find((each) => each.inode === inode);
}

function siblings(path: string, wanted: (name: string) => boolean): Sibling[] {
  return ifReadable(() => listFolder(dirname(path)))
    .filter(wanted)
    .map((name) => join(dirname(path), name))
    .flatMap((path) =>
      ifReadable(() => {
        const stat = statOf(path);
        return stat?.isFile() ? [{ path, inode: String(stat.ino), modified: Number(stat.mtimeMs) }] : [];
      }),
    );
}

/** A log may be readable where its folder or its neighbours are not. */
export function ifReadable<T>(look: () => T[]): T[] {
  try {
    return look();
  } catch (error) {
    if (codeOf(error) === "EACCES" || codeOf(error) === "ELOOP") return [];
    throw error;
  }
}

function numberOf({ path }: Sibling): number {
  return Number(/\.(\d{1,3})(\.gz)?$/.exec(path)?.[1] ?? 0);
}
