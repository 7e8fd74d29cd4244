import { deliverAll } from "../../alerts/deliver.ts";
import { hasReachedAnyone, sendable } from "../../alerts/outbox.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { timelineOf } from "../deadlines.ts";
import { watch } from "./act.ts";

/** A run outside the unit, which delivers its own messages. `untold` are those that have still reached nobody. */
export async function watchAndDeliver(bot: Bot) {
  const watched = await watch(bot);
  const attempts = bot.readOnly || watched.alerts.outbox.length === 0 ? [] : await deliverAll(bot);
  const left = attempts.length > 0 ? alerts.read(bot) : watched.alerts;
  const untold = sendable(left, timelineOf(watched.facts, bot.now()).paused).filter((each) => !hasReachedAnyone(each));
  if (left.outbox.length > 0) requestRun(bot, "watchdog");
  return { watched, attempts, untold };
}
