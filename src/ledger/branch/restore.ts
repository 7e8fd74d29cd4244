import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { progress } from "../../state/progress.ts";
import { messageOf } from "../../system/fault.ts";
import { withFileLock } from "../../system/files/file-lock.ts";
import { otherWriter } from "../../system/git/checkout.ts";
import { MINUTE } from "../../system/time.ts";
import { LEDGER, ledgerPath } from "../files.ts";
import { liveBranch, markLive, stateBranch } from "./live.ts";
import { findBranchAhead, isLiveCurrent, isTreeAhead } from "./newest.ts";
import { halt, lastCommit } from "./records.ts";
import { commitAt, gitOutput, localTip, writingRef } from "./refs.ts";
import { fetchTip, remoteOf } from "./remote.ts";
import { copyFromTree, mergeFromCommit, unpackCommit } from "./unpack.ts";

/** Readies the record for a check, or gives the reason why none may run. The caller holds the command lock. */
export async function prepareRecord(bot: Bot): Promise<string | undefined> {
  // Where state.branch was removed by hand, a host with no live copy would not know of the record otherwise.
  const branch = stateBranch(bot) ?? (progress.read(bot).serial === 0 ? findBranchAhead(bot) : undefined);
  if (!branch) return otherWriter(bot);
  const before = halt.read(bot);
  if (before?.cause === "moved") return before.detail;
  try {
    await restoreIfNeeded(bot, branch);
    if (before) halt.write(bot, null);
    return undefined;
  } catch (error) {
    const detail = `the record cannot be restored from ${branch}: ${messageOf(error)}`;
    halt.write(bot, { cause: "unrestored", detail, since: before?.since ?? bot.now() });
    requestRun(bot, "watchdog");
    return detail;
  }
}

/** Makes `branch` the place of the record on this host, whatever the settings say. It throws if it cannot. */
export async function restoreIfNeeded(bot: Bot, branch: string): Promise<void> {
  if (isRestored(bot, branch)) return;
  await restore({ ...bot, settings: { ...bot.settings, state: { branch } } }, branch);
}

/**
 * Gives readers a live copy where there is none, from what the repository has now. It is no restore: a clone may be
 * read long before it runs the bot, so its first check still asks the remote.
 */
export async function previewRecord(bot: Bot): Promise<void> {
  const branch = stateBranch(bot);
  const isNeeded = () => !liveBranch(bot) && !existsSync(ledgerPath(bot, LEDGER.cycleLog));
  if (!branch || bot.readOnly || !isNeeded()) return;
  try {
    const tip = localTip(bot, branch) ?? commitAt(bot, `refs/remotes/${remoteOf(bot, branch) ?? "origin"}/${branch}`);
    if (!tip && !existsSync(join(bot.root, LEDGER.cycleLog))) return;
    await withUnpackLock(bot, async () => (isNeeded() ? fillLiveCopy(bot, tip) : undefined));
  } catch {
    // The next check meets the same fault, and reports it.
  }
}

/** Makes the live copy and the local branch continue from `tip`. */
export async function continueFrom(bot: Bot, branch: string, tip: string | undefined): Promise<void> {
  await withUnpackLock(bot, async () => {
    const ref = `refs/heads/${branch}`;
    // The setting may return to a name that it had before, and that branch's log ends where it was left.
    const isRenamed = (liveBranch(bot) ?? branch) !== branch;
    await (tip && isRenamed && isLiveCurrent(bot, tip) ? mergeFromCommit(bot, tip) : fillLiveCopy(bot, tip));
    if (tip) await writingRef(bot, ref, () => gitOutput(bot, ["update-ref", ref, tip]));
    mkdirSync(ledgerPath(bot, LEDGER.folder), { recursive: true });
    lastCommit.write(bot, null);
    markLive(bot, branch);
  });
}

async function fillLiveCopy(bot: Bot, tip: string | undefined): Promise<void> {
  if (tip) await unpackCommit(bot, tip);
  if (!liveBranch(bot) && (!tip || isTreeAhead(bot, tip))) await copyFromTree(bot);
}

function isRestored(bot: Bot, branch: string): boolean {
  if (liveBranch(bot) !== branch) return false;
  return existsSync(ledgerPath(bot, lastCommit.read(bot) ? LEDGER.cycleLog : LEDGER.folder));
}

/** A record starts afresh only when the remote has answered that it has none. */
async function restore(bot: Bot, branch: string): Promise<void> {
  const local = localTip(bot, branch);
  const remote = local ? undefined : remoteOf(bot, branch);
  await continueFrom(bot, branch, remote ? await fetchTip(bot, branch, remote) : local);
}

async function withUnpackLock(bot: Bot, work: () => Promise<void>): Promise<void> {
  const done = await withFileLock(join(bot.stateDir, "unpack.running"), () => work().then(() => true), MINUTE);
  if (!done) throw new Error("another command is still unpacking it");
}
