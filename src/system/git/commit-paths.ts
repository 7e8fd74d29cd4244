import { removeFile } from "../files/files.ts";
import type { ProgramOptions, ProgramResult } from "../process/program.ts";
import { linesOf } from "../text.ts";
import { git } from "./git.ts";

export interface PathsCommit {
  paths: readonly string[];
  /** The path of the index in which they are staged. */
  index: string;
  message: string;
  /** Who commits when git knows nobody. */
  fallback: { name: string; email: string };
}

const PLAIN_INDEX = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];

/**
 * Commits on HEAD what is staged under these paths, and throws if it cannot. `git commit --only` would do that too, but it
 * overwrites COMMIT_EDITMSG, deletes SQUASH_MSG and MERGE_MSG, and applies a waiting autostash.
 */
export function commitPaths(root: string, { paths, index, message, fallback }: PathsCommit): void {
  const next = `${index}.next`;
  const run = (args: string[], { env, input }: ProgramOptions = {}) =>
    git(root, [...PLAIN_INDEX, ...args], { input, env: { GIT_INDEX_FILE: next, ...env } });
  try {
    const parent = outputOf(run(["rev-parse", "--verify", "HEAD"]));
    const staged = git(root, ["-c", "core.quotePath=true", "diff-index", "--cached", parent, "--", ...paths], {
      env: { GIT_INDEX_FILE: index },
    });
    // From ":<old mode> <new mode> <old id> <new id> <status>\t<path>". A mode of 0 removes the path.
    const entries = linesOf(outputOf(staged)).map((line) => line.replace(/^:\d+ (\d+) \w+ (\w+) \w+/, "$1 $2"));
    outputOf(run(["read-tree", parent]));
    outputOf(run(["update-index", "--index-info"], { input: entries.map((entry) => `${entry}\n`).join("") }));
    // In a partial clone, looking for every file's content would fetch it.
    const tree = outputOf(run(["write-tree", "--missing-ok"]));

    const args = ["commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree];
    let commit = run(args);
    if (/identity unknown|empty ident|user\.email/.test(commit.stderr)) {
      const { name, email } = fallback;
      const env = {
        GIT_AUTHOR_NAME: name,
        GIT_AUTHOR_EMAIL: email,
        GIT_COMMITTER_NAME: name,
        GIT_COMMITTER_EMAIL: email,
      };
      commit = run(args, { env });
    }
    outputOf(run(["update-ref", "-m", `commit: ${message}`, "HEAD", outputOf(commit), parent]));
  } finally {
    removeFile(next);
  }
}

function outputOf(result: ProgramResult): string {
  if (!result.ok) throw new Error(result.error);
  return result.stdout.trim();
}
