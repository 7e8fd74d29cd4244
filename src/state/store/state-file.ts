import { existsSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { readText, removeFile, replaceFile } from "../../system/files/files.ts";
import { existingMemoryCopy, withMemoryFallback } from "../../system/files/memory-fallback.ts";
import { withMutex } from "../../system/files/mutex.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { salvage } from "./salvage.ts";

/** The version of everything under `<git dir>/opsbot/`. Raise it only together with a step in `migrate.ts`. */
export const FORMAT = 2;

/** A repository, or anything else that has a folder for its state. */
type Store = Pick<Repo, "stateDir"> & { readOnly?: boolean };

interface StateOptions {
  /** Keep it in memory while the disk takes no writes. For state that alerts need, whose loss at worst repeats one. */
  memoryFallback?: boolean;
}

/** These files cannot be rebuilt from anything else, so the deletion of one is reported. */
export const IRREPLACEABLE = ["items.json", "alerts.json", "wakes.json", "pause.json"];

export const DAMAGED = ".damaged";

/**
 * A JSON file of uncommitted state. A missing one reads as `empty`, and a damaged one as its sound entries. A copy of
 * the damaged text is left beside it, and an empty one for a file that was deleted.
 */
export function stateFile<T>(
  name: string,
  schema: z.ZodMiniType<T>,
  empty: NoInfer<T>,
  { memoryFallback = false }: StateOptions = {},
) {
  const save = memoryFallback ? writeStateOrMemory : writeState;
  const inspect = (repo: Store): { value: T; found: "whole" | "absent" | "damaged" | "deleted" } => {
    const path = join(repo.stateDir, name);
    const text = readText((memoryFallback && existingMemoryCopy(path)) || path);
    if (text === undefined) {
      // The mark is made after the file, so this order never takes a first write for a deletion.
      const deleted = existsSync(writtenMark(repo, name)) && !existsSync(path);
      if (deleted) keepDamaged(repo, name, "");
      return { value: empty, found: deleted ? "deleted" : "absent" };
    }
    const parsed = schema.safeParse(parseJson(text));
    if (parsed.success) return { value: parsed.data, found: "whole" };
    keepDamaged(repo, name, text);
    return { value: salvage(text, schema, empty), found: "damaged" };
  };
  const read = (repo: Store) => inspect(repo).value;
  const write = (repo: Store, value: T) => save(repo, name, `${JSON.stringify(value)}\n`);
  return {
    name,
    read,
    inspect,
    /** For a file with one writer, or inside `withState`. */
    write,
    update: (repo: Store, change: (value: T) => T) =>
      withState(repo, () => {
        const value = change(read(repo));
        write(repo, value);
        return value;
      }),
  };
}

/** The copy stays until the operator removes it, and so keeps the incident open. */
export function keepDamaged(repo: Store, name: string, text: string): void {
  const isKept = text === "" && existsSync(join(repo.stateDir, name + DAMAGED));
  if (!isKept) writeStateOrMemory(repo, name + DAMAGED, text);
}

/** Runs a read-modify-write section over any of a bot's stored files. */
export async function withState<T>(repo: Store, section: () => T): Promise<T> {
  return repo.readOnly ? section() : withMutex(repo.stateDir, section);
}

export function writeState(repo: Store, name: string, text: string): void {
  const path = join(repo.stateDir, name);
  if (repo.readOnly || readText(path) === text) return;
  const format = join(repo.stateDir, "format");
  if (!existsSync(format)) replaceFile(format, `${FORMAT}\n`);
  replaceFile(path, text);
  markWritten(repo, name);
}

export function markWritten(repo: Store, name: string): void {
  const mark = writtenMark(repo, name);
  if (IRREPLACEABLE.includes(name) && !existsSync(mark)) replaceFile(mark, "");
}

/** The mark that a file has existed. It is outside the state folder, so that deleting the whole folder is noticed too. */
function writtenMark({ stateDir }: Store, name: string): string {
  return join(`${stateDir}-written`, name);
}

function writeStateOrMemory(repo: Store, name: string, text: string): void {
  if (repo.readOnly) return;
  const path = join(repo.stateDir, name);
  withMemoryFallback(path, (target) => {
    if (target !== path) return replaceFile(target, text);
    writeState(repo, name, text);
    const stale = existingMemoryCopy(path);
    if (stale) removeFile(stale);
  });
}
