import { existsSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { Fault } from "../system/fault.ts";
import { readText, removeFile, replaceFile } from "../system/files.ts";
import { withMutex } from "../system/mutex.ts";
import type { Repo } from "../system/repo.ts";
import { existingSpare, orSpare } from "../system/spare.ts";
import { parseJson } from "../system/text.ts";

/** The version of everything under `<git dir>/opsbot/`. Raise it only together with a migration. */
export const FORMAT = 1;

/** A repository, or anything else that has a folder for its state. */
type Store = Pick<Repo, "stateDir"> & { readOnly?: boolean };

export interface StateFile<T> {
  read(repo: Store): T;
  /** For a file with one writer, or inside `withState`. */
  write(repo: Store, value: T): void;
  update(repo: Store, change: (value: T) => T): Promise<T>;
}

interface StateOptions {
  /** Keep it in memory while the disk takes no writes. For what the alarm needs, where a repeat is the worst loss. */
  spare?: boolean;
  /** Do not parse again what this process wrote. For a file that can be large, and whose values are never mutated. */
  large?: boolean;
}

/** A JSON file of uncommitted state. A missing or damaged one reads as `empty`; a damaged one is kept beside it. */
export function stateFile<T>(
  name: string,
  schema: z.ZodMiniType<T>,
  empty: NoInfer<T>,
  { spare = false, large = false }: StateOptions = {},
): StateFile<T> {
  const save = spare ? writeStateOrSpare : writeState;
  let written: { text: string; value: T } | undefined;
  const load = (repo: Store) => {
    const path = join(repo.stateDir, name);
    const text = readText((spare && existingSpare(path)) || path);
    if (text === undefined) return empty;
    if (text === written?.text) return written.value;
    const parsed = schema.safeParse(parseJson(text));
    if (!parsed.success) save(repo, `${name}.damaged`, text);
    return parsed.success ? parsed.data : empty;
  };
  const write = (repo: Store, value: T) => {
    const text = `${JSON.stringify(value)}\n`;
    save(repo, name, text);
    if (large) written = { text, value };
  };
  return {
    read: load,
    write,
    update: (repo, change) =>
      withState(repo, () => {
        const value = change(load(repo));
        write(repo, value);
        return value;
      }),
  };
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
}

function writeStateOrSpare(repo: Store, name: string, text: string): void {
  if (repo.readOnly) return;
  const path = join(repo.stateDir, name);
  orSpare(path, (target) => {
    if (target !== path) return replaceFile(target, text);
    writeState(repo, name, text);
    const stale = existingSpare(path);
    if (stale) removeFile(stale);
  });
}

export function requireKnownFormat(repo: Store): void {
  const format = Number(readText(join(repo.stateDir, "format")));
  if (format > FORMAT) {
    throw new Fault("unusable", `${repo.stateDir} has format ${format}, from a newer opsbot-core. Upgrade this one.`);
  }
}
