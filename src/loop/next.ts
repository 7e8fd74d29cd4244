import { cadenceDelay, type Delay } from "../settings/cadence.ts";
import type { Bot } from "../state/bot.ts";
import { findCycle, isArrival } from "../state/cycle-log.ts";
import { MINUTE } from "../system/time.ts";

export function nextDelay(bot: Bot): Delay {
  const { hot_window_minutes, warm_window_minutes } = bot.settings.cadence;
  const now = bot.now();
  const arrival = findCycle(bot, isArrival, now - Math.max(hot_window_minutes, warm_window_minutes) * MINUTE);
  return cadenceDelay(bot.settings, arrival?.at, now);
}
