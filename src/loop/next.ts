import { commitLogs } from "../ledger/commit.ts";
import { findRecord, isArrival } from "../ledger/cycle-log/records.ts";
import { endOutages } from "../ledger/outages.ts";
import { restarts } from "../liveness/nudge/records.ts";
import { cadenceDelay, type Delay } from "../settings/cadence.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { releaseLock } from "../state/lock.ts";
import { latestPause, pauseEndsAt } from "../state/pause.ts";
import { progress } from "../state/progress.ts";
import { forgetFailure } from "../state/sessions.ts";
import { allowedAt, readWakes, updateWakes, withDelivery } from "../state/wakes.ts";
import { MINUTE, SECOND, wholeSeconds } from "../system/time.ts";

/** The wake that a closing cycle promises. */
export interface PromisedWake {
  next: Delay;
  /** In whole seconds, as it is logged. */
  dueAt: number;
}

export function nextDelay(bot: Bot): Delay {
  const { hot_window_minutes, warm_window_minutes } = bot.settings.cadence;
  const now = bot.now();
  const arrival = findRecord(bot, isArrival, now - Math.max(hot_window_minutes, warm_window_minutes) * MINUTE);
  return cadenceDelay(bot.settings, arrival?.at, now);
}

/** Chooses the next wake: at once, if one was asked for after request `answered`, which this cycle's check covered. */
export async function promiseWake(bot: Bot, answered = readWakes(bot).checked): Promise<PromisedWake> {
  const now = bot.now();
  const wakes = readWakes(bot);
  const arrived =
    wakes.asked > answered && allowedAt(wakes, bot.settings, now) <= now && now >= pauseEndsAt(latestPause.read(bot));
  if (arrived) await updateWakes(bot, (latest) => withDelivery(latest, latest.asked, "wake", now));
  const next = arrived ? { seconds: 0, reason: "arrived" } : nextDelay(bot);
  return { next, dueAt: wholeSeconds(now + (next.seconds + 0.5) * SECOND) };
}

/** For a cycle that is complete and committed. If this second commit fails, the records ride the next one. */
export async function recordRecovery(bot: Bot): Promise<void> {
  const ended = await endOutages(bot, bot.now());
  if (ended.length > 0) await commitLogs(bot, "outage ended");
}

/** The last step of a cycle. The promise counts from now, which is later than the log says if the push was slow. */
export async function leaveCycle(bot: Bot, promised: PromisedWake): Promise<void> {
  await forgetFailure(bot);
  if (restarts.read(bot).gaveUp) await restarts.update(bot, (before) => ({ ...before, gaveUp: undefined }));
  const due = bot.now() + promised.next.seconds * SECOND;
  if (due > promised.dueAt + SECOND)
    progress.write(bot, { ...progress.read(bot), promise: { logged: promised.dueAt, due } });
  releaseLock(bot);
  requestRun(bot, "nudge", "watchdog");
}
