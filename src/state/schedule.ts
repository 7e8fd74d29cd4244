import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { latestOccurrence, occurrencesOf } from "../settings/cron.ts";
import type { Settings } from "../settings/schema.ts";
import type { Bot } from "./bot/open.ts";
import { requestRun } from "./flags.ts";
import { stateFile } from "./store/state-file.ts";

/** The `input` of scheduled items. No script's name has a slash. */
export const SCHEDULE_INPUT = "opsbot/schedule";

const placeSchema = z.object({
  name: z.string(),
  /** The expression and the zone. When either changes, the entry starts afresh. */
  rule: z.string(),
  /** The first occurrence that has no item yet. */
  owed: z.number(),
  /** The last occurrence for which a check has been asked for. */
  announced: z.optional(z.number()),
});

/** How far an entry has got. */
type Place = z.output<typeof placeSchema>;

export const scheduleFile = stateFile("schedule.json", z.array(placeSchema), [], { memoryFallback: true });

/** An entry of `schedule`, as it stands at one time. */
export interface ScheduleEntry {
  setting: Settings["schedule"][string];
  place: Place;
  /** The latest occurrence, if it has no item yet. */
  due?: number;
  /** The first occurrence that lies ahead. */
  next: number;
}

/** Records nothing. */
export async function readSchedule(bot: Bot, now = bot.now()): Promise<ScheduleEntry[]> {
  const { schedule, timezone } = bot.settings;
  const places = scheduleFile.read(bot);
  return Promise.all(
    Object.entries(schedule).map(async ([name, setting]) => {
      const nextAfter = await occurrencesOf(setting.cron, timezone);
      const next = nextAfter(now);
      const rule = `${setting.cron} ${timezone}`;
      const known = places.find((place) => place.name === name && place.rule === rule);
      // A place beyond the next occurrence comes from a clock that was ahead, and would silence the entry until then.
      const place = known && known.owed <= next ? known : { name, rule, owed: next };
      return {
        setting,
        place,
        next,
        due: place.owed <= now ? latestOccurrence(nextAfter, place.owed, now) : undefined,
      };
    }),
  );
}

/** Reads the schedule, and records the entries that are new, changed or gone. An entry counts from then. */
export async function trackSchedule(bot: Bot): Promise<ScheduleEntry[]> {
  const before = scheduleFile.read(bot);
  const entries = await readSchedule(bot);
  const places = entries.map(({ place }) => place);
  if (isDeepStrictEqual(places, before)) return entries;
  // If a check has moved an entry on meanwhile, that stands, and the runs requested here record the rest.
  await scheduleFile.update(bot, (latest) => (isDeepStrictEqual(latest, before) ? places : latest));
  requestRun(bot, "nudge", "watchdog");
  return entries;
}

/** Records that the due ones among `entries` have their items. */
export function markItemsMade(bot: Bot, entries: readonly ScheduleEntry[]): Promise<void> {
  return changeDue(bot, entries, ({ next }) => ({ owed: next }));
}

/** Records that a check has been asked for, for the due ones among `entries`. */
export function markAnnounced(bot: Bot, entries: readonly ScheduleEntry[]): Promise<void> {
  return changeDue(bot, entries, ({ due }) => ({ announced: due }));
}

async function changeDue(
  bot: Bot,
  entries: readonly ScheduleEntry[],
  change: (entry: ScheduleEntry) => Partial<Place>,
): Promise<void> {
  const due = entries.filter((each) => each.due !== undefined);
  if (due.length === 0) return;
  await scheduleFile.update(bot, (places) =>
    places.map((stored) => {
      const own = due.find(({ place }) => place.name === stored.name && place.rule === stored.rule);
      return own ? { ...stored, ...change(own) } : stored;
    }),
  );
}
