import * as z from "zod/mini";
import { DAY, shortHash } from "../../../src/monitor-api.ts";
import { readRecord, withMutexIn, writeRecord } from "./files.ts";
import type { Place } from "./place.ts";

/** When each of the project's reviews of the last 24 hours began. One that failed may have cost as much, and counts. */
export function spentToday(place: Place): number[] {
  return (readRecord(place, fileOf(place), z.array(z.number())) ?? []).filter((at) => Math.abs(place.now() - at) < DAY);
}

export function hasBudget(place: Place): boolean {
  return spentToday(place).length < place.settings.max_per_day;
}

/** Takes one review from the day's budget, unless there is none left. */
export function spend(place: Place): Promise<boolean> {
  return withMutexIn(place, "budget", () => {
    if (!hasBudget(place)) return false;
    writeRecord(place, fileOf(place), [...spentToday(place), place.now()]);
    return true;
  });
}

export function overBudget({ settings }: Place): string {
  return `max_per_day (${settings.max_per_day}) has been reached in the last 24 hours`;
}

function fileOf({ root }: Place): string {
  return `budget/${shortHash(root)}.json`;
}
