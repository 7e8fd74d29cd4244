import { endOutages } from "../ledger/outages.ts";
import { pauseLog } from "../state/actions.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { latestPause, type Pause, pauseEndsAt } from "../state/pause.ts";

/** Pauses the bot for `span`, or until it is resumed. A pause in force is replaced. */
export async function pause(bot: Bot, span: number | undefined, reason: string): Promise<Pause> {
  const now = bot.now();
  const paused = { since: now, until: span === undefined ? null : now + span, reason };
  await latestPause.update(bot, () => paused);
  pauseLog.add(bot, paused);
  // Paused time is not an outage. If the loop is still stopped afterwards, the watchdog records that anew.
  await endOutages(bot, now);
  requestRun(bot, "nudge", "watchdog");
  return paused;
}

/** Gives whether there was a pause to end. */
export async function resume(bot: Bot): Promise<boolean> {
  const now = bot.now();
  if (now >= pauseEndsAt(latestPause.read(bot))) return false;
  const ended = await latestPause.update(bot, (paused) => paused && { ...paused, until: now });
  if (ended) pauseLog.add(bot, ended);
  requestRun(bot, "nudge", "watchdog");
  return true;
}
