import { linesOf } from "../text.ts";
import { git } from "./git.ts";
import type { Repo } from "./repo.ts";

/** Whether any branch, local or remote, has another version of a file than HEAD has. */
export function differsOnAnyBranch(repo: Repo, path: string): boolean {
  const tips = git(repo.root, ["rev-list", "--no-walk=unsorted", "HEAD", "--branches", "--remotes", "--"]);
  const [head, ...others] = linesOf(tips.stdout);
  if (others.length === 0) return false;
  const input = others.map((other) => `${other} ${head}\n`).join("");
  return git(repo.root, ["diff-tree", "--stdin", "-r", "--name-only", "--", path], { input }).stdout !== "";
}
