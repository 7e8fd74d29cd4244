import { awayFromHome } from "../../scripts/away.ts";
import { currentBranch } from "../../system/git/home.ts";
import type { Repo } from "../../system/git/repo.ts";
import { oneLine } from "../../system/text.ts";
import { type Answer, no, yes } from "../../system/verdict.ts";

/** A bot without a home branch has no such check. */
export function homeAnswers(repo: Repo): Answer[] {
  if (!repo.home) return [];
  const away = awayFromHome(repo);
  if (away) return [no(`${away.detail}, so no script runs`, away.fix)];
  const branch = currentBranch(repo);
  if (branch === repo.home) return [yes(`on ${repo.home}, the home branch`)];
  return [yes(`on ${oneLine(branch ?? "a detached HEAD")}, with the same opsbot.d/ as ${repo.home}, the home branch`)];
}
