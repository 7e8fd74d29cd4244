import { commitLogs } from "../ledger/commit.ts";
import { endOutages } from "../ledger/outages.ts";
import { nextDelay } from "../liveness/next-check.ts";
import { restarts } from "../liveness/nudge/records.ts";
import { cadenceDelay, type Delay } from "../settings/cadence.ts";
import type { Bot } from "../state/bot/open.ts";
import { clockOf } from "../state/clock.ts";
import { requestRun } from "../state/flags.ts";
import { releaseLock } from "../state/lock.ts";
import { latestPause, pauseEndsAt } from "../state/pause.ts";
import { progress } from "../state/progress.ts";
import { forgetFailure } from "../state/sessions.ts";
import { allowedAt, readWakes, updateWakes, withDelivery } from "../state/wakes.ts";
import { SECOND, wholeSeconds } from "../system/time.ts";

/** What the agent is told to do about its next cycle. On systemd's clock it has no `seconds`. */
export type Next = Delay | { seconds: null; reason: string };

/** The wake that a closing cycle promises. */
export interface PromisedWake {
  next: Next;
  /** In whole seconds, as it is logged. */
  dueAt?: number;
}

const NO_WAKE: Next = {
  seconds: null,
  reason: "schedule nothing and end your turn: you are prompted when there is work",
};

/** For an agent whose cycle could not begin. */
export function nextAfterWait(bot: Bot): Next {
  return clockOf(bot) === "systemd" ? NO_WAKE : nextDelay(bot);
}

/** The time of the unit's next check. `arrived` is whether this one, which is not logged yet, found new items. */
export function promiseCheck(bot: Bot, arrived: boolean): number {
  const now = bot.now();
  return dueAfter(arrived ? cadenceDelay(bot.settings, now, now) : nextDelay(bot), now);
}

function dueAfter({ seconds }: Delay, now: number): number {
  return wholeSeconds(now + (seconds + 0.5) * SECOND);
}

/** Chooses the next wake: at once, if one was asked for after request `answered`, which this cycle's check covered. */
export async function promiseWake(bot: Bot, answered = readWakes(bot).checked): Promise<PromisedWake> {
  if (clockOf(bot) === "systemd") return { next: NO_WAKE };
  const now = bot.now();
  const wakes = readWakes(bot);
  const arrived =
    wakes.asked > answered && allowedAt(wakes, bot.settings, now) <= now && now >= pauseEndsAt(latestPause.read(bot));
  if (arrived) await updateWakes(bot, (latest) => withDelivery(latest, latest.asked, "wake", now));
  const next = arrived ? { seconds: 0, reason: "arrived" } : nextDelay(bot);
  return { next, dueAt: dueAfter(next, now) };
}

/** For a cycle that is complete and committed. If this second commit fails, the records ride the next one. */
export async function recordRecovery(bot: Bot): Promise<void> {
  const ended = await endOutages(bot, bot.now());
  if (ended.length > 0) await commitLogs(bot, "outage ended");
}

/** The last step of a cycle. The promise counts from now, which is later than the log says if the push was slow. */
export async function leaveCycle(bot: Bot, { next, dueAt }: PromisedWake): Promise<void> {
  await forgetFailure(bot);
  if (restarts.read(bot).gaveUp) await restarts.update(bot, (before) => ({ ...before, gaveUp: undefined }));
  const due = bot.now() + (next.seconds ?? 0) * SECOND;
  if (dueAt !== undefined && due > dueAt + SECOND)
    progress.write(bot, { ...progress.read(bot), promise: { logged: dueAt, due } });
  releaseLock(bot);
  requestRun(bot, "nudge", "watchdog");
}
