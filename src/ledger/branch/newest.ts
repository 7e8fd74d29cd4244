// A change of `state.branch` by hand, or a move back, leaves a copy of the record in both places. A host that has not
// run the bot yet goes on from the copy with the later cycle.
import { join } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { linesBackwards } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import { linesOf } from "../../system/text.ts";
import { parseTime } from "../../system/time.ts";
import { LEDGER } from "../files.ts";
import { liveRoot } from "./live.ts";

/** Whether the working tree's `logs/` goes further than a commit of the state branch. */
export function isTreeAhead(bot: Bot, commit: string): boolean {
  const inTree = lastInTree(bot);
  return inTree > -Infinity && inTree > lastInCommit(bot, commit);
}

/** Whether the live copy goes at least as far as a commit of a state branch. */
export function isLiveCurrent(bot: Bot, commit: string): boolean {
  return reachOf(linesBackwards(join(liveRoot(bot), LEDGER.cycleLog)), bot.now()) >= lastInCommit(bot, commit);
}

/** A state branch of this bot, here or as last fetched, that goes further than the working tree's `logs/`. */
export function findBranchAhead(bot: Bot): string | undefined {
  const format = "--format=%(committername)%00%(objectname)%00%(refname)";
  for (const line of linesOf(git(bot.root, ["for-each-ref", format, "refs/heads", "refs/remotes"]).stdout)) {
    const [committer, tip = "", ref = ""] = line.split("\0");
    if (committer !== bot.settings.name || git(bot.root, ["ls-tree", "--name-only", tip]).stdout !== "logs\n") continue;
    const branch = ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
    if (branch !== "HEAD" && lastInCommit(bot, tip) > lastInTree(bot)) return branch;
  }
  return undefined;
}

function lastInTree(bot: Bot): number {
  return reachOf(linesBackwards(join(bot.root, LEDGER.cycleLog)), bot.now());
}

function lastInCommit(bot: Bot, commit: string): number {
  const { stdout } = git(bot.root, ["cat-file", "blob", `${commit}:${LEDGER.cycleLog}`]);
  return reachOf(linesOf(stdout).reverse(), bot.now());
}

/** How far a log goes: its latest time, plus 1 for each line that has it. Times are whole seconds, so many lines may. */
function reachOf(newestFirst: Iterable<string>, now: number): number {
  let [latest, lines] = [-Infinity, 0];
  for (const line of newestFirst) {
    const at = parseTime(/"at"\s*:\s*"([^"]*)"/.exec(line)?.[1] ?? "");
    if (at === undefined || at > now) continue;
    if (lines > 0 && at !== latest) break;
    [latest, lines] = [at, lines + 1];
  }
  return latest + lines;
}
