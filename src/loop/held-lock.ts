import { recordStop } from "../ledger/stops.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { caller, describeLock, isOpenTo, judgeLock, type Lock, readLock, releaseLock } from "../state/lock.ts";
import { progress } from "../state/progress.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { duration, HOUR } from "../system/time.ts";

/** The lock, unless there is none or it is another live session's. */
export function requireOwnLock(bot: Bot, verb: string): Lock {
  const judged = judgeLock(readLock(bot), bot.settings, bot.now());
  if (judged.state === "free") {
    throw new Fault(
      "refused",
      `No cycle is open, so there is none to ${verb}. Start one: ${commandLine(bot, "cycle begin")}`,
    );
  }
  if (judged.state === "held" && !isOpenTo(judged.lock, caller())) {
    throw new Fault(
      "refused",
      `Cannot ${verb} ${describeLock(judged.lock)}: it is another live session's. Leave it to that one.`,
    );
  }
  return judged.lock;
}

/** Declares that the open cycle will take `span` more. Gives the time until which it may, and whether the cap cut that. */
export async function extendCycle(bot: Bot, span: number): Promise<{ until: number; capped: boolean }> {
  const lock = requireOwnLock(bot, "extend");
  if (!lock.progress) {
    throw new Fault("refused", `Another tool began this cycle. Begin a new one: ${commandLine(bot, "cycle begin")}`);
  }
  const now = bot.now();
  // It counts from the cycle's start, or one extension after another would have no end.
  const cap = (bot.settings.liveness.max_extend_hours ?? Infinity) * HOUR;
  if (now >= lock.started + cap) {
    throw new Fault(
      "refused",
      `This cycle is older than liveness.max_extend_hours (${duration(cap)}), so it cannot be extended.`,
    );
  }
  const extendedUntil = Math.min(now + span, lock.started + cap);
  await progress.update(bot, (latest) => ({ ...latest, extendedUntil }));
  requestRun(bot, "nudge", "watchdog");
  return { until: extendedUntil, capped: extendedUntil < now + span };
}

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
