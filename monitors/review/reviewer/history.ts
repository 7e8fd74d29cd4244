import { git } from "../../../src/monitor-api.ts";
import type { Project } from "./model.ts";
import { isWithheld, namedInside } from "./paths.ts";

/** No program of the repository's choosing, and nothing of a submodule or from above the project's folder. */
const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short", "--relative"];

export function diff({ from, to, path }: { from: string; to?: string; path: string }, { root }: Project): string {
  const within = `:(literal)${namedInside(root, path)}`;
  const commits = (to === undefined ? [from] : [from, to]).map((ref) => commitOf(root, ref));
  const changes = output(root, ["diff", ...PLAIN, "--name-status", "--find-renames", "-z", ...commits, "--"]);
  // A secret file that was renamed is withheld under both names.
  const withheld = [...changes.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0|[A-Z]\0([^\0]+)\0/g)]
    .map((change) => change.slice(1).filter(Boolean))
    .filter((names) => names.some(isWithheld))
    .flat();
  const excluded = withheld.map((name) => `:(exclude,literal)${name}`);
  const note =
    withheld.length > 0 ? `[Changed, but not shown, as they may hold secrets: ${withheld.join(", ")}]\n` : "";
  return note + output(root, ["diff", ...PLAIN, "--find-renames", ...commits, "--", within, ...excluded]);
}

export function log({ ref, path }: { ref: string; path: string }, { root }: Project): string {
  const within = `:(literal)${namedInside(root, path)}`;
  const shape = ["--max-count=30", "--name-status", "--no-show-signature", "--no-follow", "--format=%n%h %as %s"];
  return output(root, ["log", ...PLAIN, ...shape, commitOf(root, ref), "--", within]).trim();
}

/** Only a commit: `HEAD:.env` or a blob's hash would give a file's content without its name. */
function commitOf(root: string, ref: string): string {
  if (!/^[\p{L}\p{N}_@][^\s:\0]*$/u.test(ref)) throw new Error(`"${ref}" is not the name of a commit.`);
  const found = git(root, ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]);
  if (!found.ok) throw new Error(`"${ref}" is not a commit here: ${found.error}`);
  return found.stdout.trim();
}

function output(root: string, args: string[]): string {
  const result = git(root, ["-c", "core.quotePath=false", ...args]);
  if (!result.ok) throw new Error(result.error);
  return result.stdout;
}
