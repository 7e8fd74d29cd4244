import type { Bot } from "../../state/bot/open.ts";
import { checkRequest, clockOf } from "../../state/clock.ts";
import { latestPause, pauseEndsAt } from "../../state/pause.ts";
import { markAnnounced, trackSchedule } from "../../state/schedule.ts";
import { updateWakes, withRequest } from "../../state/wakes.ts";

/**
 * Asks once for the check that makes an occurrence's item: of the check's unit, or by a wake where the agent is the
 * clock. Gives the time of the next occurrence.
 */
export async function announceOccurrences(bot: Bot): Promise<number | undefined> {
  const entries = await trackSchedule(bot);
  if (entries.length === 0 || bot.now() < pauseEndsAt(latestPause.read(bot))) return undefined;
  const unannounced = entries.filter(({ due, place }) => due !== undefined && due !== place.announced);
  if (unannounced.length > 0) {
    const reason = `schedule: ${unannounced.map(({ place }) => place.name).join(", ")}`;
    // The nudge's unit starts the check for a stored request, as soon as no cycle is open.
    if (clockOf(bot) === "systemd") checkRequest.write(bot, { reason });
    else await updateWakes(bot, (wakes) => withRequest(wakes, { reason }, bot.settings, bot.now()));
    await markAnnounced(bot, unannounced);
  }
  return Math.min(...entries.map(({ next }) => next));
}
