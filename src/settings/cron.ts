import { messageOf } from "../system/fault.ts";
import { oneLine } from "../system/text.ts";
import { offsetsNear, timesOnWall } from "../system/zone.ts";

/** Gives the first occurrence that is later than `time`. */
export type NextAfter = (time: number) => number;

const EVERY_HOUR = /^\s*(@hourly|\S+\s+(\*|0-23)(\/1)?\s)/i;

/** What is wrong with a cron expression, if anything. */
export async function cronFault(expression: string): Promise<string | undefined> {
  // croner also takes seconds, years and single dates.
  if (!/^(@\w+|\S+(\s+\S+){4})$/.test(expression.trim())) {
    return 'must have five fields (minute, hour, day, month, weekday), such as "0 8 * * 1-5"';
  }
  try {
    return (await onWallClock(expression))(0) === Infinity ? "names a date that never comes" : undefined;
  } catch (error) {
    return oneLine(messageOf(error).replace(/^CronPattern: /, ""));
  }
}

/**
 * The occurrences of a valid expression in `zone`. croner is not given the zone, because at a daylight-saving change it
 * skips or doubles the times of an expression such as `0,30 2 * * *`.
 */
export async function occurrencesOf(expression: string, zone: string): Promise<NextAfter> {
  const nextOnWall = await onWallClock(expression);
  // Only an entry for every hour runs in both passes of a repeated hour.
  const passes = EVERY_HOUR.test(expression) ? 2 : 1;
  return (time) => {
    let next = Infinity;
    // Near a change, a later reading of the wall clock can be an earlier time.
    let wall = nextOnWall(time + Math.min(...offsetsNear(time, zone)));
    while (wall < (next === Infinity ? next : next + Math.max(...offsetsNear(next, zone)))) {
      const times = timesOnWall(wall, zone).slice(0, passes);
      next = Math.min(next, ...times.filter((each) => each > time));
      wall = nextOnWall(wall);
    }
    return next;
  };
}

/** The last occurrence up to `now`, given an earlier one. It bisects, since a long pause can hold very many. */
export function latestOccurrence(nextAfter: NextAfter, earlier: number, now: number): number {
  let [latest, limit] = [earlier, now];
  while (nextAfter(latest) <= now) {
    const middle = Math.floor((latest + limit) / 2);
    const found = nextAfter(middle);
    if (found <= now) latest = found;
    else limit = middle;
  }
  return latest;
}

async function onWallClock(expression: string): Promise<NextAfter> {
  const { Cron } = await import("croner");
  const cron = new Cron(expression.trim(), { mode: "5-part", utcOffset: 0 });
  return (wall) => cron.nextRun(new Date(wall))?.getTime() ?? Infinity;
}
