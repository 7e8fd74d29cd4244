import { join } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { readText, removeFile, replaceFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";

/** The folder that holds the live copy of the state branch's `logs/`. */
export function liveRoot(repo: Repo): string {
  return join(repo.stateDir, "record");
}

/**
 * The branch that holds the record, or undefined when `logs/` is in the tree. A live copy counts without the setting,
 * because a commit from before the setting may be checked out, and its `logs/` would bring handled items back.
 */
export function stateBranch(repo: Repo | Bot): string | undefined {
  return ("settings" in repo ? repo.settings.state.branch : undefined) ?? liveBranch(repo);
}

/** The branch that the live copy continues. Undefined until a restore is complete. */
export function liveBranch(repo: Repo): string | undefined {
  return readText(markPath(repo))?.trim() || undefined;
}

export function markLive(repo: Repo, branch: string): void {
  replaceFile(markPath(repo), `${branch}\n`);
}

export function unmarkLive(repo: Repo): void {
  removeFile(markPath(repo));
}

function markPath(repo: Repo): string {
  return join(liveRoot(repo), "branch");
}
