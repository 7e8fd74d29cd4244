import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPresent, removeFile } from "../files/files.ts";
import { linesOf } from "../text.ts";
import { MINUTE } from "../time.ts";
import { git } from "./git.ts";
import type { Repo } from "./repo.ts";

/** A live git holds a ref's lock for far less. */
const PATIENCE = 500;

/**
 * Removes the locks that a killed git of ours held on these refs, or on those below them. Such a lock names nobody, so it
 * is known by having been made while our git could run, and by not going away.
 */
export async function clearRefLocks(repo: Repo, refs: readonly string[], since: number): Promise<void> {
  const asked = refs.flatMap((ref) => ["--git-path", ref]);
  const locks = linesOf(git(repo.root, ["rev-parse", "--path-format=absolute", ...asked]).stdout).flatMap(locksOf);
  const madeAt = (lock: string) => ifPresent(() => statSync(lock).mtimeMs) ?? -Infinity;
  const suspects = locks.map((lock) => ({ lock, made: madeAt(lock) }));
  const stuck = () =>
    suspects.filter(({ lock, made }) => made >= since && made < since + MINUTE && madeAt(lock) === made);
  for (let waited = 0; waited < PATIENCE && stuck().length > 0; waited += 20) await sleep(20);
  for (const { lock } of stuck()) removeFile(lock);
}

/** Runs a push. One that is killed as it updates the remote-tracking ref would make every later fetch fail. */
export async function guardingPush<T>(repo: Repo, push: () => Promise<T>): Promise<T> {
  try {
    writeFileSync(markerOf(repo), "");
  } catch {
    // A full disk is all the more reason to push.
    return push();
  }
  return push().finally(() => removeFile(markerOf(repo)));
}

export async function clearKilledPush(repo: Repo): Promise<void> {
  const beganAt = statSync(markerOf(repo), { throwIfNoEntry: false })?.mtimeMs;
  if (beganAt === undefined) return;
  await clearRefLocks(repo, ["refs/remotes"], beganAt);
  removeFile(markerOf(repo));
}

function locksOf(ref: string): string[] {
  const below = ifPresent(() => readdirSync(ref, { recursive: true, encoding: "utf8" })) ?? [];
  return [`${ref}.lock`, ...below.filter((name) => name.endsWith(".lock")).map((name) => join(ref, name))];
}

function markerOf(repo: Repo): string {
  return join(repo.stateDir, "pushing");
}
