import { join } from "node:path";
import * as z from "zod/mini";
import type { Bot } from "../state/bot/open.ts";
import { stateFile } from "../state/store/state-file.ts";
import { listFolder } from "../system/files/files.ts";
import { commonGitDir, git } from "../system/git/git.ts";
import { guardingPush } from "../system/git/leftovers.ts";
import type { Repo } from "../system/git/repo.ts";
import { linesOf } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { stateBranch } from "./branch/live.ts";
import { pushStateBranch } from "./branch/remote.ts";
import { forcedUpdateFault, leaseFlags } from "./forced-update.ts";
import { callRemote } from "./remote.ts";

const schema = z.object({
  tried: z.number(),
  failing: z.optional(z.object({ since: z.number(), times: z.number(), error: z.string() })),
});

export type PushRecord = z.output<typeof schema>;

export type Pushed =
  | { outcome: "pushed" | "no-remote" | "not-due" }
  | { outcome: "failed"; error: string }
  | { outcome: "held"; reason: string };

/** Gives the reason why a push must wait, if it must. It is asked only when there is one to make. */
export type PushHold = () => Promise<string | undefined>;

const file = stateFile("push.json", schema, { tried: 0 });

export const readPushRecord = (repo: Repo): PushRecord => file.read(repo);

export async function pushHourly(repo: Bot, hold?: PushHold): Promise<Pushed> {
  return Math.abs(repo.now() - file.read(repo).tried) < HOUR ? { outcome: "not-due" } : push(repo, hold);
}

/** Pushes the state branch, or without one the current branch. It never forces, pulls or prompts. */
export async function push(repo: Bot, hold?: PushHold): Promise<Pushed> {
  const { failing } = file.read(repo);
  const listed = git(repo.root, ["remote"]);
  const remotes = linesOf(listed.stdout);
  if (listed.ok && remotes.length === 0) {
    if (failing) file.write(repo, { tried: 0 });
    return { outcome: "no-remote" };
  }
  const reason = await hold?.();
  if (reason) return { outcome: "held", reason };
  const branch = stateBranch(repo);
  const send = () => (branch ? pushStateBranch(repo, branch) : pushBranch(repo, remotes, []));
  const error = listed.ok ? await guardingPush(repo, send) : listed.error;
  const tried = repo.now();
  const streak = { since: failing?.since ?? tried, times: (failing?.times ?? 0) + 1 };
  file.write(repo, { tried, failing: error === undefined ? undefined : { ...streak, error } });
  return error === undefined ? { outcome: "pushed" } : { outcome: "failed", error };
}

/** Gives the cause if the push fails. */
export async function pushBranch(
  repo: Bot | Repo,
  remotes: readonly string[],
  flags: readonly string[],
): Promise<string | undefined> {
  const branch = git(repo.root, ["symbolic-ref", "--quiet", "HEAD"]).stdout.trim();
  if (!branch) return "HEAD is detached, so there is no branch to push";
  const configured = git(repo.root, ["for-each-ref", "--format=%(push:remotename)%0a%(push)", branch]);
  const [chosen = "", tracking = ""] = configured.stdout.split("\n");
  const remote = [chosen, "origin", ...remotes].find((name) => remotes.includes(name)) ?? "origin";
  const prefix = `refs/remotes/${remote}/`;
  const target = tracking.startsWith(prefix) ? `refs/heads/${tracking.slice(prefix.length)}` : branch;
  const seenAs = `${prefix}${target.slice("refs/heads/".length)}`;
  const forced = forcedUpdateFault(repo, branch, seenAs);
  if (forced) return forced;
  // LFS sends its objects from a hook, and we run none.
  if (listFolder(join(commonGitDir(repo), "lfs/objects")).length > 0) {
    const failed = await callRemote(repo, remote, ["lfs", "push", ...flags, "--", remote, branch]);
    if (failed) return `the LFS objects were not sent: ${failed.error}`;
  }
  // Given no target, git takes one from remote.<name>.push, and with it any "+" that forces.
  const refspec = `${branch}:${target}`;
  const send = (lease: readonly string[]) =>
    callRemote(repo, remote, ["push", "--quiet", "--no-signed", ...flags, ...lease, "--", remote, refspec]);
  // A dry run fetches nothing, so it could not follow up on a lease.
  const refused = await send(flags.includes("--dry-run") ? [] : leaseFlags(repo, branch, seenAs, target));
  if (!refused?.stderr.includes("(stale info)")) return refused?.error;

  // The remote has moved since we saw it, and only its commits show whether that was by force.
  const fetch = ["fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote];
  const unfetched = await callRemote(repo, remote, [...fetch, `+${target}:${seenAs}`]);
  if (unfetched)
    return unfetched.stderr.includes("couldn't find remote ref") ? (await send([]))?.error : unfetched.error;
  return forcedUpdateFault(repo, branch, seenAs) ?? (await send(leaseFlags(repo, branch, seenAs, target)))?.error;
}
