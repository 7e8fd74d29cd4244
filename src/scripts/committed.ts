import { basename } from "node:path";
import { git } from "../system/git/git.ts";
import { committedRef } from "../system/git/home.ts";
import { type Repo } from "../system/git/repo.ts";
import { entriesAt, POINTS, type Point, skippedByName } from "./find.ts";

const TREE_ENTRY = /^(?:100755|120000) \w+ \w+\t(.*)$/s;

/** The executables and links that are committed at a point and that the checkout cannot run, each with the reason. */
export function unrunnableAt(repo: Repo, point: Point): { name: string; why: string }[] {
  const { root } = repo;
  const listed = git(root, ["ls-tree", "-z", committedRef(repo), "--", `opsbot.d/${POINTS[point]}/`]);
  if (!listed.ok) return [{ name: POINTS[point], why: `cannot tell which scripts are committed: ${listed.error}` }];
  const entries = entriesAt(root, point);
  return listed.stdout.split("\0").flatMap((line) => {
    const name = basename(TREE_ENTRY.exec(line)?.[1] ?? "");
    if (!name || skippedByName(name)) return [];
    const { skipped, source } = entries.find((entry) => entry.name === name) ?? { skipped: "deleted" };
    // A link to a folder of helpers was never meant to run.
    if (!skipped || (source && skipped === "folder")) return [];
    return { name, why: `it is committed but cannot run (${skipped}); repair it, or commit its removal` };
  });
}
