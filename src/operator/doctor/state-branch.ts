import { halt } from "../../ledger/branch/records.ts";
import { localTip } from "../../ledger/branch/refs.ts";
import { pushStateBranch, remoteOf } from "../../ledger/branch/remote.ts";
import { callRemote } from "../../ledger/remote.ts";
import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { type Answer, no, unsure, yes } from "../../system/verdict.ts";
import { gitLine } from "../init/commit.ts";

export function stateBranchAnswer(bot: Bot, branch: string): Answer {
  try {
    localTip(bot, branch);
  } catch (error) {
    return no(messageOf(error), gitLine(bot, "worktree", "list"));
  }
  const halted = halt.read(bot);
  if (halted) return no(halted.detail, commandLine(bot, halted.cause === "moved" ? "state take-over" : "check"));
  const unset = bot.settings.state.branch ? "" : "; warning: the settings in use do not name it";
  return yes(`the record is on ${branch}, so nothing in the checkout holds up a cycle${unset}`);
}

export async function statePushAnswer(bot: Bot, branch: string): Promise<Answer> {
  const remote = remoteOf(bot, branch);
  if (!remote) return yes("there is no remote, so the logs stay on this host");
  const hasBegun = localTip(bot, branch) !== undefined;
  const args = hasBegun ? ["push", "--dry-run", remote, branch] : ["ls-remote", remote, branch];
  const error = hasBegun
    ? await pushStateBranch(bot, branch, { dryRun: true })
    : (await callRemote(bot, remote, ["ls-remote", "--", remote, branch]))?.error;
  if (error === undefined) return yes(hasBegun ? `a dry run of pushing ${branch} works` : `${remote} answers`);
  if (/another host/.test(error)) return no(error, commandLine(bot, "state take-over"));
  const fix = `Correct the remote's address or key, until this works without a question: ${gitLine(bot, ...args)}`;
  return /gave no answer/.test(error) ? unsure(error, fix) : no(error, fix);
}
