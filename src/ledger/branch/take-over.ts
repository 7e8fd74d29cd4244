import type { Bot } from "../../state/bot/open.ts";
import { itemsFile } from "../../state/items.ts";
import { git } from "../../system/git/git.ts";
import { linesOf } from "../../system/text.ts";
import { LEDGER } from "../files.ts";
import { commitToBranch } from "./commit.ts";
import { halt } from "./records.ts";
import { gitOutput, localTip } from "./refs.ts";
import { fetchTip, remoteOf } from "./remote.ts";
import { continueFrom } from "./restore.ts";

/**
 * Lets this host go on after another has pushed the state branch. It continues that host's log and watermark, and what
 * either handled stays handled. Gives whether the remote had anything new. The caller holds the command lock.
 */
export async function takeOver(bot: Bot, branch: string): Promise<boolean> {
  const remote = remoteOf(bot, branch);
  const theirs = remote && (await fetchTip(bot, branch, remote));
  const ours = localTip(bot, branch);
  const isNew = theirs && !(ours && git(bot.root, ["merge-base", "--is-ancestor", theirs, ours]).ok);
  if (isNew) {
    await closeHandled(bot, theirs);
    await continueFrom(bot, branch, theirs);
    await commitToBranch(bot, branch, "taken over", ours);
  }
  halt.write(bot, null);
  return Boolean(isNew);
}

async function closeHandled(bot: Bot, commit: string): Promise<void> {
  const blob = git(bot.root, ["rev-parse", "--quiet", "--verify", `${commit}:${LEDGER.seen}`]).stdout.trim();
  const handled = new Set(blob ? linesOf(gitOutput(bot, ["cat-file", "blob", blob], { maxBuffer: Infinity })) : []);
  await itemsFile.update(bot, (items) =>
    items.filter(({ key, keys = [key] }) => !keys.every((each) => handled.has(each))),
  );
}
