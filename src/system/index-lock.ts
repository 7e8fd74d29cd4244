import { linkSync, readSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./fault.ts";
import { ifPresent, listFolder, removeFile, withFile } from "./files.ts";
import { git } from "./git.ts";
import type { Repo } from "./repo.ts";
import { SECOND } from "./time.ts";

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
  try {
    // Git replaces an index and never writes into one, so a link is as good as a copy, and keeps its time stamp.
    ifPresent(() => linkSync(real, ours));
    const keep = work(ours);
    if (keep) renameSync(ours, real);
    return keep;
  } finally {
    removeFile(ours);
    removeFile(`${ours}.lock`);
    removeFile(lockPath(repo));
  }
}

export function isOurIndexLock(repo: Repo): boolean {
  const start = Buffer.alloc(SIGNATURE.length);
  ifPresent(() => withFile(lockPath(repo), "r", (fd) => readSync(fd, start)));
  return start.toString() === SIGNATURE;
}

/** Clears what a killed commit of ours left behind. */
export async function clearOurIndexLock(repo: Repo): Promise<void> {
  if (!isOurIndexLock(repo)) return;
  const taken = statSync(lockPath(repo)).mtimeMs;
  const branch = git(repo.root, ["symbolic-ref", "-q", "HEAD"]).stdout.trim() || "HEAD";
  const paths = git(repo.root, ["rev-parse", "--path-format=absolute", "--git-path", "HEAD", "--git-path", branch]);
  // A commit locks the branch too. Nobody else could commit while we held the index, so a lock made then is our git's.
  const refLocks = () =>
    paths.stdout.split("\n", 2).flatMap((ref) => {
      const made = ifPresent(() => statSync(`${ref}.lock`).mtimeMs);
      return made !== undefined && made >= taken && made < taken + 15 * SECOND ? [`${ref}.lock`] : [];
    });
  // That git may have outlived us, and be about to finish.
  for (let waited = 0; waited < 500 && refLocks().length > 0; waited += 20) await sleep(20);
  for (const path of refLocks()) removeFile(path);
  for (const name of listFolder(repo.stateDir)) if (name.startsWith("index.")) removeFile(join(repo.stateDir, name));
  removeFile(lockPath(repo));
}

async function takeLock(repo: Repo): Promise<boolean> {
  const signed = join(repo.stateDir, "index.claim");
  removeFile(signed);
  writeFileSync(signed, SIGNATURE);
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

function lockPath(repo: Repo): string {
  return join(repo.gitDir, "index.lock");
}
