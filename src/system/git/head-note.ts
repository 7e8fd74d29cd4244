// Starting git is a tenth of an idle run. What it said about HEAD is noted, and holds until the branch moves.
import { readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface HeadNote {
  root: string;
  commit: string;
  /** The id of the settings in that commit. */
  blob: string;
}

const NOTE = "head.note";

/** The note of the ordinary checkout whose top is `folder`, if its HEAD is still that commit. In any doubt, none. */
export function currentNote(folder: string): HeadNote | undefined {
  const read = (name: string) => readFileSync(join(folder, ".git", name), "utf8").trimEnd();
  try {
    const [root, commit, blob, end] = read(`opsbot/${NOTE}`).split("\0");
    if (!root || !commit || !blob || end !== "" || root !== realpathSync.native(folder)) return undefined;
    return read(read("HEAD").replace(/^ref: /, "")) === commit ? { root, commit, blob } : undefined;
  } catch {
    return undefined;
  }
}

/** It is not synced, and not missed if it cannot be written. */
export function keepNote(stateDir: string, { root, commit, blob }: HeadNote): void {
  const path = join(stateDir, NOTE);
  try {
    writeFileSync(`${path}.new`, `${root}\0${commit}\0${blob}\0`);
    renameSync(`${path}.new`, path);
  } catch {}
}
