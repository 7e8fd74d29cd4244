import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod/mini";
import { Fault } from "../fault.ts";
import type { Clock } from "../time.ts";
import { git } from "./git.ts";
import { committedRef, recordedHome, whereCommitted } from "./home.ts";

export interface Repo {
  root: string;
  /** The worktree's own git folder. */
  gitDir: string;
  /** Where uncommitted state lives. */
  stateDir: string;
  /** The home branch, where committed files are read whatever is checked out. */
  home?: string;
  now: Clock;
  /** Set for `--dry-run`: state files are left as they are. */
  readOnly: boolean;
  /** What the options under `monitors` in the settings are checked against. Without it they go unchecked. */
  monitorSchemas?: MonitorSchemas;
}

/** Loads the schema of each monitor's options, by the monitor's name. */
export type MonitorSchemas = Record<string, () => Promise<z.ZodMiniObject>>;

export type RepoOptions = Pick<Repo, "now" | "readOnly" | "monitorSchemas">;

export function findRepo(folder: string, options: RepoOptions): Repo {
  if (!existsSync(folder)) throw new Fault("unusable", `${folder} does not exist. Name the bot's folder with -C DIR.`);
  const found = git(folder, ["rev-parse", "--show-toplevel", "--absolute-git-dir"]);
  const [root, gitDir] = found.stdout.split("\n");
  if (found.ok && root && gitDir) return repoAt(root, gitDir, options);
  const cause = found.error.includes("not a git repository") ? "it is not in a git repository" : found.error;
  throw new Fault("unusable", `Cannot use ${folder}: ${cause}. Run this in the bot's checkout, or pass -C DIR.`);
}

export function isInGit(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));
}

/** The ordinary checkout whose top is `folder`, found without starting git. */
export function checkoutAt(folder: string, options: RepoOptions): Repo | undefined {
  if (!existsSync(join(folder, ".git/HEAD"))) return undefined;
  return repoAt(realpathSync.native(folder), realpathSync.native(join(folder, ".git")), options);
}

const MAX_COMMITTED = 1 << 20;

/** A file of up to 1 MiB as committed on the home branch, or without one at HEAD. Undefined if it is not there. */
export function readCommitted(repo: Repo, path: string): string | undefined {
  const result = git(repo.root, ["cat-file", "blob", `${committedRef(repo)}:${path}`], { maxBuffer: MAX_COMMITTED });
  if (result.ok) return result.stdout;
  const file = `${path} ${whereCommitted(repo)}`;
  if (result.error.includes("ENOBUFS")) {
    throw new Fault("unusable", `${file} is larger than the limit of 1 MiB. Shorten it and commit.`);
  }
  if (/does not exist|exists on disk|invalid object name|not a valid object/i.test(result.error)) return undefined;
  throw new Fault("unusable", `Cannot read ${file}: ${result.error}. Check the repository with git status.`);
}

function repoAt(root: string, gitDir: string, { now, readOnly, monitorSchemas }: RepoOptions): Repo {
  return {
    root,
    gitDir,
    stateDir: join(gitDir, "opsbot"),
    home: recordedHome({ gitDir }),
    now,
    readOnly,
    monitorSchemas,
  };
}
