import { hostname } from "node:os";
import { git } from "../../system/git/git.ts";
import type { Repo } from "../../system/git/repo.ts";
import { shellQuote } from "../../system/shell-quote.ts";

/** A git command on the checkout that works as printed, from any folder. */
export function gitLine(repo: Repo, ...words: string[]): string {
  return ["git", "-C", repo.root, ...words].map(shellQuote).join(" ");
}

/** The command that commits these paths and nothing else, even on a host where git knows no author. */
export function commitLine(repo: Repo, paths: readonly string[], message: string): string {
  const known = git(repo.root, ["var", "GIT_AUTHOR_IDENT"]).ok;
  const author = known ? [] : ["-c", "user.name=opsbot", "-c", `user.email=opsbot@${hostname()}`];
  const add = gitLine(repo, "add", ...(paths.some((path) => isIgnored(repo, path)) ? ["--force"] : []), ...paths);
  return `${add} && ${gitLine(repo, ...author, "commit", "-m", message, ...paths)}`;
}

/** Those of the paths that differ from HEAD. One that git ignores counts only if the bot needs it committed. */
export function uncommitted(repo: Repo, paths: readonly string[]): string[] {
  return paths.filter((path) => {
    const ignored = path.startsWith("opsbot.") ? ["--ignored"] : [];
    return git(repo.root, ["status", "--porcelain", "--untracked-files=all", ...ignored, "--", path]).stdout !== "";
  });
}

function isIgnored(repo: Repo, path: string): boolean {
  return git(repo.root, ["check-ignore", "--quiet", "--", path]).ok;
}
