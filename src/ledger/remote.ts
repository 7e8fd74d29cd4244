import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { gitArguments, gitEnvironment } from "../system/git/git.ts";
import type { Repo } from "../system/git/repo.ts";
import { runChild } from "../system/process/child.ts";
import { linesOf, oneLine } from "../system/text.ts";
import { duration, SECOND } from "../system/time.ts";

/** Runs a git command that talks to a remote. If it fails, `error` says why, on one line and without secrets. */
export async function callRemote(
  repo: Bot | Repo,
  remote: string,
  args: readonly string[],
  timeout = 20 * SECOND,
): Promise<{ error: string; stderr: string } | undefined> {
  const options = { cwd: repo.root, env: gitEnvironment(), timeout };
  const { ok, ending, stderr } = await runChild("git", gitArguments(repo.root, args), options);
  if (ok) return undefined;
  if (ending.kind === "timeout") return { error: `${remote} gave no answer within ${duration(timeout)}`, stderr };
  if (/could not read (Username|Password)/.test(stderr)) {
    return { error: `${remote} asks for a password; give git a credential helper, or use an SSH key`, stderr };
  }
  const said = linesOf(withoutSecrets(repo, stderr)).filter((line) => !/^(hint:|To )/.test(line));
  const gist = said.slice(0, 2).join(" ");
  // A remote's URL may hold a password.
  return { error: oneLine(gist.replace(/\/\/[^/\s]*@/g, "//")) || `git ${args[0]} failed`, stderr };
}
