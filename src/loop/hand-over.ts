import { liveBranch } from "../ledger/branch/live.ts";
import { halt } from "../ledger/branch/records.ts";
import { commitLogs } from "../ledger/commit.ts";
import { push } from "../ledger/push.ts";
import type { Bot } from "../state/bot/open.ts";
import { MINUTE } from "../system/time.ts";
import { withCommandLock } from "./command-lock.ts";

export interface HandOver {
  branch: string;
  outcome: "pushed" | "no-remote" | "failed";
  error?: string;
}

/** Commits and pushes all of a state branch's record, for the next host. Null if this host has none to hand over. */
export async function handOver(bot: Bot): Promise<HandOver | null> {
  const branch = liveBranch(bot);
  if (!branch || bot.readOnly || halt.read(bot)?.cause === "moved") return null;
  const failed = (error: string): HandOver => ({ branch, outcome: "failed", error });
  const send = async (): Promise<HandOver> => {
    const error = await commitLogs(bot, "uninstalled");
    if (error) return failed(error);
    const pushed = await push(bot);
    if (pushed.outcome === "failed") return failed(pushed.error);
    return { branch, outcome: pushed.outcome === "pushed" ? "pushed" : "no-remote" };
  };
  const done = await withCommandLock(bot, send, MINUTE);
  return "who" in done ? failed(done.who) : done;
}
