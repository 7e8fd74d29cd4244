import type { Bot } from "../../state/bot/open.ts";
import { latestPause, pauseEndsAt } from "../../state/pause.ts";
import { readSchedule, type ScheduleEntry } from "../../state/schedule.ts";
import { MINUTE, stamp } from "../../system/time.ts";
import type { Report } from "./lines.ts";

/** The schedule as an input: one report for each entry that is due, however many of its times have passed. */
export async function readScheduled(bot: Bot): Promise<{ reports: Report[]; entries: ScheduleEntry[] }> {
  const now = bot.now();
  // A check by hand during a pause leaves the times alone, so that they give one item afterwards.
  const paused = now < pauseEndsAt(latestPause.read(bot));
  const entries = (await readSchedule(bot, now)).map((entry) => (paused ? { ...entry, due: undefined } : entry));
  const reports = entries.flatMap(({ setting, place: { name, owed }, due }) => {
    if (due === undefined) return [];
    const key = `schedule:${name}:${stamp(due)}`;
    const isLate = owed < due || now - due > bot.settings.liveness.grace_minutes * MINUTE;
    const fields = {
      key,
      text: setting.text,
      schedule: name,
      due: stamp(due),
      ...(isLate && { late: true }),
      ...(owed < due && { missed_since: stamp(owed) }),
    };
    return { key, keys: [key], report: true, fields };
  });
  return { reports, entries };
}
