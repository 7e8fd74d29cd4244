import { endOutages } from "../ledger/outages.ts";
import { pauseLog } from "../state/actions.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { isStopped, latestPause, type Pause, pauseEndsAt } from "../state/pause.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";

/** Pauses the bot for `span`, or until it is resumed. A pause in force is replaced, but a stop is not. */
export async function pause(bot: Bot, span: number | undefined, reason: string): Promise<Pause> {
  refuseIfStopped(bot);
  const now = bot.now();
  return begin(bot, { since: now, until: span === undefined ? null : now + span, reason });
}

/** Gives whether there was a pause to end. */
export async function resume(bot: Bot): Promise<boolean> {
  refuseIfStopped(bot);
  return end(bot);
}

/** A stop is a pause that only `start` ends. */
export function beginStop(bot: Bot, reason: string): Promise<Pause> {
  return begin(bot, { since: bot.now(), until: null, reason, stop: true });
}

export async function endStop(bot: Bot): Promise<void> {
  if (isStopped(latestPause.read(bot))) await end(bot);
}

export function refuseIfStopped(bot: Bot): void {
  if (!isStopped(latestPause.read(bot))) return;
  throw new Fault("refused", `The bot is stopped, and stays so until you run: ${commandLine(bot, "start")}`);
}

async function begin(bot: Bot, paused: Pause): Promise<Pause> {
  await latestPause.update(bot, () => paused);
  pauseLog.add(bot, paused);
  // Paused time is not an outage. If the loop is still stopped afterwards, the watchdog records that anew.
  await endOutages(bot, paused.since);
  requestRun(bot, "nudge", "watchdog");
  return paused;
}

async function end(bot: Bot): Promise<boolean> {
  const now = bot.now();
  if (now >= pauseEndsAt(latestPause.read(bot))) return false;
  const ended = await latestPause.update(bot, (paused) => paused && { ...paused, until: now });
  if (ended) pauseLog.add(bot, ended);
  requestRun(bot, "nudge", "watchdog");
  return true;
}
