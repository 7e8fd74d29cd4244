import { existsSync } from "node:fs";
import { join } from "node:path";
import { isOurIndexLock } from "./index-lock.ts";
import type { Repo } from "./repo.ts";

const OPERATIONS = [
  ["rebase-merge", "a rebase is in progress"],
  ["rebase-apply", "a rebase is in progress"],
  ["MERGE_HEAD", "a merge is in progress"],
  ["CHERRY_PICK_HEAD", "a cherry-pick is in progress"],
  ["REVERT_HEAD", "a revert is in progress"],
  ["sequencer/todo", "a cherry-pick or revert is in progress"],
  ["BISECT_LOG", "a bisect is in progress"],
] as const;

/** A half-done git operation, into which nothing may be committed. */
export function unfinishedOperation(repo: Repo): string | undefined {
  return OPERATIONS.find(([marker]) => existsSync(join(repo.gitDir, marker)))?.[1];
}

/** What another writer is doing with the checkout, if anything. */
export function otherWriter(repo: Repo): string | undefined {
  const locked = existsSync(join(repo.gitDir, "index.lock")) && !isOurIndexLock(repo);
  return unfinishedOperation(repo) ?? (locked ? "git holds index.lock" : undefined);
}
