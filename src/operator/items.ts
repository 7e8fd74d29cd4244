import { stateBranch } from "../ledger/branch/live.ts";
import { commitLogs } from "../ledger/commit.ts";
import { push } from "../ledger/push.ts";
import { withCommandLock } from "../loop/command-lock.ts";
import { type Bot, openBotOrLastGood } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { readItems, removeItems, retryItems } from "../state/items.ts";
import type { Repo } from "../system/git/repo.ts";
import { SECOND, stamp } from "../system/time.ts";

export type ItemChange = "done" | "retry" | "drop";

export function listItems(repo: Repo) {
  return readItems(repo).map(({ key, input, fields, opened, attempts, parked }) => ({
    key,
    state: parked ? "parked" : "open",
    input,
    opened: stamp(opened),
    attempts,
    why: parked?.why,
    item: fields,
  }));
}

/** Gives any warnings. */
export async function changeItems(repo: Repo, change: ItemChange, keys: string[]): Promise<string[]> {
  await (change === "retry" ? retryItems : removeItems)(repo, keys);
  requestRun(repo, "nudge", "watchdog");
  return change !== "retry" && stateBranch(repo) ? commitClosed(await openBotOrLastGood(repo)) : [];
}

/** On a state branch a closed item's keys are committed now, so that a restore does not bring it back. */
async function commitClosed(bot: Bot): Promise<string[]> {
  const commitAndPush = async () => {
    const error = await commitLogs(bot, "items closed");
    const pushed = error === undefined ? await push(bot) : undefined;
    return error ? [`commit failed: ${error}`] : pushed?.outcome === "failed" ? [`push failed: ${pushed.error}`] : [];
  };
  const warnings = await withCommandLock(bot, commitAndPush, 10 * SECOND);
  return Array.isArray(warnings) ? warnings : ["another command is running, so the next check commits this"];
}
