import { linkSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../fault.ts";
import { ifPresent, listFolder, readStart, readText, removeFile, replaceFile } from "../files/files.ts";
import { processesWith } from "../process/list.ts";
import { SECOND } from "../time.ts";
import { git } from "./git.ts";
import { clearRefLocks } from "./leftovers.ts";
import type { Repo } from "./repo.ts";

// Git's own index.lock does not say whose it is, so after a crash nobody may remove it. We take the lock ourselves, with
// our name in it, and let git work on a private index, which then replaces the real one as git's would have.
const SIGNATURE = "opsbot-core is committing logs/\n";

/**
 * Runs `work` with the path of a private index, which is kept if it returns true. Gives undefined if someone else has
 * the index. Only one process may be in here or in `clearOurIndexLock` at a time.
 */
export async function withIndex(repo: Repo, work: (index: string) => boolean): Promise<boolean | undefined> {
  const real = join(repo.gitDir, "index");
  const ours = join(repo.stateDir, `index.${process.pid}`);
  if (!(await takeLock(repo))) return undefined;
  let kept = false;
  try {
    // Git replaces an index and never writes into one, so a link is as good as a copy, and keeps its time stamp.
    ifPresent(() => linkSync(real, ours));
    kept = work(ours);
    if (kept) renameSync(ours, real);
    return kept;
  } finally {
    removeFile(ours);
    if (kept) removeFile(lockPath(repo));
    // Git may have failed by being killed, at its time limit or for want of memory.
    else await clearOurIndexLock(repo);
  }
}

export function isOurIndexLock(repo: Repo): boolean {
  return readStart(lockPath(repo), SIGNATURE.length).toString() === SIGNATURE;
}

/** Clears what a failed or killed commit of ours left behind. The lock goes last, so this can be killed too. */
export async function clearOurIndexLock(repo: Repo): Promise<void> {
  if (!isOurIndexLock(repo)) return;
  // Making the link set this time.
  const takenAt = statSync(lockPath(repo)).ctimeMs;
  await endOrphans(repo);
  // A commit locks the branch too. Nobody else could commit while we held the index, so a lock made then is our git's.
  const branch = git(repo.root, ["symbolic-ref", "-q", "HEAD"]).stdout.trim() || "HEAD";
  await clearRefLocks(repo, ["HEAD", branch], takenAt);
  removeMatching(repo.stateDir, /^index\.\d/);
  removeMatching(repo.gitDir, /^next-index-\d+\.lock$/);
  removeFile(lockPath(repo));
}

async function takeLock(repo: Repo): Promise<boolean> {
  const signed = join(repo.stateDir, "index.claim");
  // Synced, since a lock that a power cut left empty would pass for someone else's.
  if (readText(signed) !== SIGNATURE) replaceFile(signed, SIGNATURE);
  // An editor's `git status` holds the lock for a moment.
  for (let waited = 0; waited <= SECOND; waited += 50) {
    try {
      linkSync(signed, lockPath(repo));
      return true;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      await sleep(50);
    }
  }
  return false;
}

/** A git that outlived its parent would move the branch under the next commit. On SIGTERM it drops its own locks. */
async function endOrphans(repo: Repo): Promise<void> {
  for (let waited = 0; waited < SECOND; waited += 20) {
    const orphans = processesWith("git", `GIT_INDEX_FILE=${join(repo.stateDir, "index.")}`);
    if (orphans.length === 0) return;
    for (const pid of orphans) {
      try {
        process.kill(pid, waited < SECOND / 2 ? "SIGTERM" : "SIGKILL");
      } catch {
        // It has just exited.
      }
    }
    await sleep(20);
  }
}

function removeMatching(folder: string, pattern: RegExp): void {
  for (const name of listFolder(folder)) if (pattern.test(name)) removeFile(join(folder, name));
}

function lockPath(repo: Repo): string {
  return join(repo.gitDir, "index.lock");
}
