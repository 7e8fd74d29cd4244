import { realpathSync, statSync } from "node:fs";
import { Fault } from "../../system/fault.ts";
import { findRepo, isInGit, type Repo, type RepoOptions } from "../../system/git/repo.ts";
import { type Bot, openBotOrLastGood } from "./open.ts";

/** Where a monitor works that needs no bot: a git checkout, or outside git a plain folder. */
export interface FoundProject {
  root: string;
  repo?: Repo;
  /** Missing if the settings were never committed, or were never valid. */
  bot?: Bot;
}

/** The project around `folder`. A caller that has already looked for the repository and the bot passes `known`. */
export async function findProject(
  folder: string,
  options: Omit<RepoOptions, "readOnly">,
  known?: Omit<FoundProject, "root">,
): Promise<FoundProject> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Fault("unusable", `${folder} is not a folder. Name the project's folder with -C DIR.`);
  const root = realpathSync(folder);
  const repo =
    known?.repo ?? known?.bot ?? (isInGit(root) ? findRepo(root, { ...options, readOnly: false }) : undefined);
  if (!repo) return { root };
  const bot = known ? known.bot : await openBotOrLastGood(repo).catch(() => undefined);
  // A worktree of a bot is a project of its own.
  return { root: repo.root, repo, bot: bot?.root === repo.root ? bot : undefined };
}
