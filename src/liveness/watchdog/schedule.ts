import type { Finding } from "../../alerts/finding.ts";
import type { Bot } from "../../state/bot/open.ts";
import { readItems } from "../../state/items.ts";
import { pauseEndsAt } from "../../state/pause.ts";
import { SCHEDULE_INPUT, trackSchedule } from "../../state/schedule.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { duration, MINUTE, parseTime } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import type { Facts, TimedOccurrence } from "../facts.ts";

/** For each entry with `within_minutes`, the oldest occurrence that is not done. It may lie ahead. */
export async function observeOccurrences(bot: Bot): Promise<TimedOccurrence[]> {
  return (await trackSchedule(bot)).flatMap(({ setting: { within_minutes }, place: { name, owed } }) => {
    if (within_minutes === undefined) return [];
    const item = readItems(bot).find(({ input, fields }) => input === SCHEDULE_INPUT && fields.schedule === name);
    const at = item ? (parseTime(String(item.fields.missed_since ?? item.fields.due)) ?? item.opened) : owed;
    return { name, at, within: within_minutes * MINUTE, item: item && { key: item.key, shown: item.shown } };
  });
}

/** The occurrences that were not done in time. Each entry is one incident, until it has caught up. */
export function scheduleFindings(facts: Facts, occurrences: readonly TimedOccurrence[], now: number): Finding[] {
  const { command, settings, pause, timeJump } = facts;
  const resumedAt = pauseEndsAt(pause);
  return occurrences
    .filter(({ at, within }) => now >= at + within)
    .map(({ name, at, within, item }) => {
      const state = !item ? "no check has made its item" : `its item is ${item.shown ? "still open" : "not yet shown"}`;
      const byHand = item ? `. If you do it yourself: ${command} items done ${shellQuote(item.key)}` : "";
      return {
        key: `schedule:${name}`,
        title: `the scheduled job ${name} is not done`,
        cause: "schedule-missed",
        detail: `it was due at ${localTime(at, settings.timezone)}, to be done within ${duration(within)}; ${state}`,
        advice: `See what holds the loop up: ${command} status${byHand}`,
        since: at,
        // After a pause, a boot or a suspend, the agent has the whole time again.
        beganAt: Math.max(at, ...[resumedAt, timeJump?.at ?? at].filter((time) => time <= now)),
        patience: within,
      };
    });
}
