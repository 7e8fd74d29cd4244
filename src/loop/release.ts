import { recordStop } from "../ledger/stops.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { caller, describeLock, isOpenTo, judgeLock, readLock, releaseLock } from "../state/lock.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";

/** Releases the lock without ending the cycle, and gives it. Only `abandon` takes it from another live session. */
export async function releaseCycle(bot: Bot, abandon: boolean) {
  const now = bot.now();
  const judged = judgeLock(readLock(bot), bot.settings, now);
  if (judged.state === "free") return undefined;
  const cycle = describeLock(judged.lock);
  if (judged.state === "held" && !abandon && !isOpenTo(judged.lock, caller())) {
    const force = commandLine(bot, "lock release --abandon");
    throw new Fault("refused", `The lock belongs to ${cycle}, which is alive. To take it anyway: ${force}`);
  }
  // With the lock gone, the next cycle could no longer see that this one failed.
  await recordStop(bot, { seenBy: "lock release", judged });
  releaseLock(bot);
  requestRun(bot, "nudge", "watchdog");
  return judged.lock;
}
