import { git } from "../system/git/git.ts";
import type { Repo } from "../system/git/repo.ts";
import { shellQuote } from "../system/shell-quote.ts";
import { linesOf } from "../system/text.ts";

/** Opens the cause of a push that was not made because it would bring back what the remote dropped. */
export const FORCED_UPDATE = "a forced push dropped commits that this checkout still has";

/** Why `branch` must not be pushed, if it has commits that the remote once had and has dropped. Both are full refs. */
export function forcedUpdateFault({ root }: Repo, branch: string, tracking: string): string | undefined {
  const ask = (args: string[], input?: string) => linesOf(git(root, args, { input }).stdout);
  const tips = ask(["rev-list", "--walk-reflogs", tracking, "--"]);
  // Where a clone found the remote is only in the reflog as the place that it first moved from.
  tips.push(...ask(["rev-parse", "--quiet", "--verify", `${tracking}@{${tips.length}}`]));
  const countUnpushed = (without: string[]) =>
    ask(["rev-list", "--count", "--stdin"], [branch, ...without.map((tip) => `^${tip}`), ""].join("\n"))[0];
  if (tips.length === 0 || countUnpushed([tracking]) === countUnpushed([tracking, ...tips])) return undefined;
  return `${FORCED_UPDATE}; drop them with: git rebase --fork-point -X theirs ${shellQuote(tracking)}`;
}

/**
 * The flag that makes a push fail unless the remote is where we last saw it. A plain push would fast-forward a remote that
 * was wound back. There is none unless the push is a fast-forward from there, so it never forces.
 */
export function leaseFlags({ root }: Repo, branch: string, tracking: string, target: string): string[] {
  const seen = git(root, ["rev-parse", "--quiet", "--verify", tracking]).stdout.trim();
  const isFastForward = seen && git(root, ["merge-base", "--is-ancestor", seen, branch]).ok;
  return isFastForward ? [`--force-with-lease=${target}:${seen}`] : [];
}
