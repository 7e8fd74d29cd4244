import { setTimeout as sleep } from "node:timers/promises";
import { deliverAll } from "../../alerts/deliver.ts";
import { recoveryText } from "../../alerts/messages.ts";
import { enqueue } from "../../alerts/outbox.ts";
import { armDeadline } from "../../infra/running/deadline.ts";
import { startSenderUnit } from "../../infra/running/transient.ts";
import { clearWatchdogDown, readWatchdogDown } from "../../infra/running/watchdog-down.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { type WatchdogRun, watch } from "./act.ts";
import { settingsSavedAt } from "./health.ts";

/**
 * A run of the watchdog's unit, which then arranges its own next run. Each script sends from a transient unit, so that
 * one which hangs holds up neither the others nor the next deadline.
 */
export async function watchAsUnit(bot: Bot): Promise<WatchdogRun> {
  const savedAt = settingsSavedAt(bot);
  const watched = await watch(bot);
  const warnings = [...watched.warnings];
  const timerError = armDeadline(bot, "watchdog", watched.nextAt);
  if (timerError) warnings.push(timerError);

  const startErrors = watched.send.flatMap((script) => startSenderUnit(bot, script) ?? []);
  // A sender that dies before its attempt records nothing, and the message must not wait on it for ever.
  const untried = watched.alerts.outbox.some(
    ({ at, deliveries }) => bot.now() - at > MINUTE && watched.send.some((script) => !deliveries[script]),
  );
  // The senders get a head start, because this unit ends a script's background children when it ends.
  if (untried && startErrors.length === 0) await sleep(3 * SECOND);
  if (startErrors.length > 0 || untried) await deliverAll(bot);
  await announceOwnRecovery(bot, watched);
  // The path unit does not see a save while this service runs.
  if (settingsSavedAt(bot) !== savedAt) requestRun(bot, "watchdog");
  return { ...watched, warnings: [...warnings, ...startErrors] };
}

/** The `OnFailure=` unit tells the operator that the watchdog cannot run. Only a run that works can tell of the end. */
async function announceOwnRecovery(bot: Bot, { facts, alerts: { open } }: WatchdogRun): Promise<void> {
  const down = readWatchdogDown(bot);
  if (!down) return;
  if (bot.settings.liveness.notify_recovery) {
    const at = bot.now();
    const stillWrong = open.map(({ title }) => title);
    const text = recoveryText(facts, { title: "the watchdog cannot run", since: down.since }, at, stillWrong);
    await alerts.update(bot, (before) =>
      enqueue(before, { event: "recovery", incident: down.id, cause: "watchdog-failed", text, at }),
    );
    requestRun(bot, "watchdog");
  }
  clearWatchdogDown(bot);
}
