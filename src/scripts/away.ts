import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { git } from "../system/git/git.ts";
import { committedRef, currentBranch } from "../system/git/home.ts";
import type { Repo } from "../system/git/repo.ts";
import { shellQuote } from "../system/shell-quote.ts";
import { oneLine } from "../system/text.ts";
import { POINTS, type Point, type Script, scriptsAt } from "./find.ts";

/** The name under which a check logs that it ran no script. */
export const HOME_INPUT = "home_branch";

/** A checkout that is not on its home branch, and has other scripts than home's. None of them may run. */
export interface Away {
  /** Names both branches, and a file that differs. */
  detail: string;
  /** The command that returns home. */
  fix: string;
}

export function awayFromHome(repo: Repo): Away | undefined {
  if (!repo.home) return undefined;
  const branch = currentBranch(repo);
  const difference = branch === repo.home ? undefined : differenceFromHome(repo);
  if (!difference) return undefined;
  const place = branch ? `on ${branch}` : "on a detached HEAD";
  return {
    detail: oneLine(`the checkout is ${place}, and its opsbot.d/ differs from ${repo.home}'s (${difference})`, 400),
    fix: `git -C ${shellQuote(repo.root)} switch ${shellQuote(repo.home)}`,
  };
}

/** Why no script may run now, and what to do, on one line. */
export function whyNoScriptRuns(repo: Repo): string | undefined {
  const away = awayFromHome(repo);
  return away && `${away.detail}, so no script runs. Return with: ${away.fix}`;
}

/** The scripts of a point that may run now. */
export function allowedScripts(repo: Repo, point: Point): Script[] {
  return awayFromHome(repo) ? [] : scriptsAt(repo.root, point);
}

/** The first path that differs, or why git cannot tell. `git diff` would be one call, but it writes the index. */
function differenceFromHome(repo: Repo): string | undefined {
  const { root } = repo;
  const scripts = (Object.keys(POINTS) as Point[]).flatMap((point) => scriptsAt(root, point));
  // A link may lead to a file elsewhere in the tree.
  const targets = scripts.map(({ path }) => relative(root, realpathSync(path))).filter((to) => !to.startsWith("../"));
  const ask = (...args: string[]) => git(root, ["--literal-pathspecs", ...args, "-z", "--", "opsbot.d", ...targets]);

  const committed = ask("diff-tree", "-r", "--name-only", committedRef(repo), "HEAD");
  if (!committed.ok || committed.stdout) return committed.stdout.split("\0")[0] || committed.error;
  const working = ask("status", "--porcelain", "--no-renames", "--untracked-files=all", "--ignored=matching");
  if (!working.ok) return working.error;
  // What scripts leave behind, such as a cache, is often ignored. An ignored file counts only if it would run.
  const holdsScript = (path: string) => scripts.some((script) => relative(root, script.path).startsWith(path));
  return working.stdout
    .split("\0")
    .find((entry) => entry && (!entry.startsWith("!!") || holdsScript(entry.slice(3))))
    ?.slice(3);
}
