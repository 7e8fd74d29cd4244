import { stateBranch } from "../ledger/branch/live.ts";
import { takeOver } from "../ledger/branch/take-over.ts";
import { type Pushed, push } from "../ledger/push.ts";
import { withCommandLock } from "../loop/command-lock.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { Fault, messageOf } from "../system/fault.ts";
import { SECOND } from "../system/time.ts";

export interface TakenOver {
  result: "taken-over" | "nothing-new";
  branch: string;
  pushed: Pushed;
}

/** Makes this host the one that runs the bot. */
export async function takeBotOver(bot: Bot): Promise<TakenOver> {
  const branch = stateBranch(bot);
  if (!branch) throw new Fault("refused", "This bot keeps logs/ in the tree, so it has no state branch to take over.");
  const work = async (): Promise<TakenOver> => {
    const isNew = await takeOver(bot, branch).catch((error: unknown) => {
      throw new Fault("refused", `Cannot take over ${branch}: ${messageOf(error)}.`);
    });
    return { result: isNew ? "taken-over" : "nothing-new", branch, pushed: await push(bot) };
  };
  const done = await withCommandLock(bot, work, 10 * SECOND);
  if (done.result === "wait") throw new Fault("refused", `Cannot take over yet: ${done.who}. Try again.`);
  requestRun(bot, "nudge", "watchdog");
  return done;
}
