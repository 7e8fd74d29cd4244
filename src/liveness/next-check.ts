import { findRecord, isArrival } from "../ledger/cycle-log/records.ts";
import { cadenceDelay, type Delay } from "../settings/cadence.ts";
import type { Bot } from "../state/bot/open.ts";
import { checkRequest } from "../state/clock.ts";
import { describeLock, judgeLock, readLock } from "../state/lock.ts";
import { describePause, latestPause, pauseEndsAt } from "../state/pause.ts";
import { MINUTE, SECOND } from "../system/time.ts";

/** The cadence now, from when the log last had new items. */
export function nextDelay(bot: Bot): Delay {
  const { hot_window_minutes, warm_window_minutes } = bot.settings.cadence;
  const now = bot.now();
  const arrival = findRecord(bot, isArrival, now - Math.max(hot_window_minutes, warm_window_minutes) * MINUTE);
  return cadenceDelay(bot.settings, arrival?.at, now);
}

/** Why the unit must not check now. The nudge's unit runs when that ends, and arms the check again. */
export function checkHold(bot: Bot): { reason: "paused" | "locked"; detail: string } | undefined {
  const pause = latestPause.read(bot);
  if (pause && bot.now() < pauseEndsAt(pause)) return { reason: "paused", detail: describePause(pause, bot.settings) };
  const judged = judgeLock(readLock(bot), bot.settings, bot.now());
  return judged.state === "held" ? { reason: "locked", detail: `${describeLock(judged.lock)} is open` } : undefined;
}

/** When the unit should next check: as it last promised, or sooner if the cadence has quickened since. */
export function nextCheckAt(bot: Bot): number {
  const now = bot.now();
  const last = findRecord(bot, ({ by }) => by === "unit", now - bot.settings.cadence.cap * SECOND);
  if (!last || checkRequest.read(bot)) return now;
  return Math.min(last.due ?? now, last.at + nextDelay(bot).seconds * SECOND);
}
