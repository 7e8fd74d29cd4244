import { resolve } from "node:path";
import { statIfPresent } from "../../system/files/files.ts";
import { commonGitDir, git } from "../../system/git/git.ts";
import { clearRefLocks } from "../../system/git/leftovers.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { ProgramOptions } from "../../system/process/program.ts";

/** What git prints. It throws if git fails. */
export function gitOutput(repo: Repo, args: readonly string[], options?: ProgramOptions): string {
  const result = git(repo.root, args, options);
  if (!result.ok) throw new Error(result.error);
  return result.stdout;
}

/** The commit that a revision names, if there is one. */
export function commitAt(repo: Repo, revision: string): string | undefined {
  const result = git(repo.root, ["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
  if (!result.ok && result.status !== 1) throw new Error(result.error);
  return result.stdout.trim() || undefined;
}

/** The tip of the local state branch. It throws if the branch is checked out, since moving it would move that HEAD. */
export function localTip(repo: Repo, branch: string): string | undefined {
  const ref = `refs/heads/${branch}`;
  const listed = gitOutput(repo, ["for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)", ref]);
  const [name, tip, worktree] = listed.trimEnd().split("\0");
  if (name !== ref) return undefined;
  if (worktree) throw new Error(`the state branch ${branch} is checked out in ${worktree}; switch to another there`);
  return tip;
}

/** Runs a step that writes a ref of the state branch, and once more if a killed git had left that ref locked. */
export async function writingRef<T>(repo: Repo, ref: string, write: () => T | Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    const lock = statIfPresent(resolve(commonGitDir(repo), `${ref}.lock`));
    if (!lock) throw error;
    await clearRefLocks(repo, [ref], lock.mtimeMs);
    return write();
  }
}
