// This host's record of a bot's home branch. No commit can change a file in the git folder, and this one is outside the
// state folder, so deleting that does not hand the bot to whatever is checked out.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, removeFile, replaceFile } from "../files/files.ts";
import { git } from "./git.ts";

interface Checkout {
  root: string;
  gitDir: string;
}

export function homeRecordPath({ gitDir }: Pick<Checkout, "gitDir">): string {
  return join(gitDir, "opsbot-home");
}

export function recordedHome(checkout: Pick<Checkout, "gitDir">): string | undefined {
  return readText(homeRecordPath(checkout))?.trim() || undefined;
}

export function recordHome(checkout: Checkout & { readOnly: boolean }, home: string | undefined): void {
  if (checkout.readOnly || recordedHome(checkout) === home) return;
  if (home) replaceFile(homeRecordPath(checkout), `${home}\n`);
  else removeFile(homeRecordPath(checkout));
}

/** The branch that is checked out, even one with no commit yet. Undefined when HEAD is detached. */
export function currentBranch({ root, gitDir }: Checkout): string | undefined {
  // This is asked before every script. Only a repository that keeps its refs in a table needs git to answer.
  const head = existsSync(join(gitDir, "reftable"))
    ? git(root, ["symbolic-ref", "--quiet", "HEAD"]).stdout
    : readText(join(gitDir, "HEAD"));
  return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? "")?.[1];
}

/** Where committed files are read: the home branch, or without one, HEAD. */
export function committedRef({ home }: { home?: string }): string {
  return home ? `refs/heads/${home}` : "HEAD";
}

/** The same, to follow a file's name in a sentence. */
export function whereCommitted({ home }: { home?: string }): string {
  return home ? `on ${home}` : "at HEAD";
}
