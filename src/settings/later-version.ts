// The original tool went on after the version that this one replaces. These are the signs of its later bots.
import { Fault } from "../system/fault.ts";
import { git } from "../system/git/git.ts";
import type { Repo } from "../system/git/repo.ts";
import { linesOf, oneLine } from "../system/text.ts";

export const LATER_KEYS = ["sleep", "memory", "routines"];

export const LATER_VERSION =
  "this comes from a later version of the original tool, whose bots this opsbot-core cannot run; see docs/operating/switching.md";

/** Such a bot keeps its record on that branch. We would start with none, and handle every old item again. */
export function refuseLaterLogBranch({ root }: Repo): void {
  const refs = ["refs/heads/opsbot/log", "refs/remotes/*/opsbot/log"];
  const [branch] = linesOf(git(root, ["for-each-ref", "--format=%(refname:short)", ...refs]).stdout);
  if (branch) throw new Fault("unusable", `The bot's record is on the branch ${oneLine(branch)}: ${LATER_VERSION}.`);
}
