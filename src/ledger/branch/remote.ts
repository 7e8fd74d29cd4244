import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { git } from "../../system/git/git.ts";
import { guardingPush } from "../../system/git/leftovers.ts";
import type { Repo } from "../../system/git/repo.ts";
import { linesOf } from "../../system/text.ts";
import { SECOND } from "../../system/time.ts";
import { callRemote } from "../remote.ts";
import { stateBranch } from "./live.ts";
import { halt } from "./records.ts";
import { commitAt, gitOutput, writingRef } from "./refs.ts";

/** The remote that keeps the state branch: the branch's own, else origin, else the first. */
export function remoteOf(repo: Repo, branch: string): string | undefined {
  const remotes = linesOf(gitOutput(repo, ["remote"]));
  if (remotes.length < 2) return remotes[0];
  const own = git(repo.root, ["config", `branch.${branch}.remote`]).stdout.trim();
  return [own, "origin", ...remotes].find((name) => remotes.includes(name));
}

/** The remote's tip, or undefined when it answers that it has no such branch. It throws if there is no answer. */
export function fetchTip(bot: Bot, branch: string, remote: string): Promise<string | undefined> {
  const tracking = `refs/remotes/${remote}/${branch}`;
  const onlyThis = ["--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  const args = ["fetch", "--quiet", ...onlyThis, "--refmap=", "--", remote, `+refs/heads/${branch}:${tracking}`];
  return writingRef(bot, tracking, async () => {
    const failure = await callRemote(bot, remote, args);
    if (!failure) return commitAt(bot, tracking);
    if (failure.stderr.includes("couldn't find remote ref")) return undefined;
    throw new Error(`${remote} cannot be asked for it: ${failure.error}`);
  });
}

/**
 * Asks, before work is handed out, whether another host runs the bot. It asks with a push, which only one of two hosts
 * can win. A remote that is slow or down holds up no work.
 */
export async function findOtherHost(bot: Bot): Promise<string | undefined> {
  const branch = stateBranch(bot);
  if (!branch || !remoteOf(bot, branch)) return undefined;
  await guardingPush(bot, () => pushStateBranch(bot, branch, { timeout: 5 * SECOND }));
  return halt.read(bot)?.detail;
}

/** Pushes the state branch and nothing else. Gives the cause if that fails, and halts the bot if the remote's has moved. */
export async function pushStateBranch(
  bot: Bot,
  branch: string,
  { dryRun = false, timeout }: { dryRun?: boolean; timeout?: number } = {},
): Promise<string | undefined> {
  const remote = remoteOf(bot, branch) ?? "origin";
  const flags = ["--no-signed", "--no-follow-tags", "--recurse-submodules=no", ...(dryRun ? ["--dry-run"] : [])];
  const refspec = `refs/heads/${branch}:refs/heads/${branch}`;
  const failure = await callRemote(bot, remote, ["push", "--quiet", ...flags, "--", remote, refspec], timeout);
  if (!failure || !/\[rejected\].*\((fetch first|non-fast-forward)\)/.test(failure.stderr)) return failure?.error;
  const detail = `${branch} on ${remote} has commits that this host did not make, so another host runs this bot`;
  if (!dryRun && halt.read(bot)?.cause !== "moved") {
    halt.write(bot, { cause: "moved", detail, since: bot.now() });
    requestRun(bot, "watchdog");
  }
  return detail;
}
