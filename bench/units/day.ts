import { cadenceDelay } from "../../src/settings/cadence.ts";
import { settingsSchema } from "../../src/settings/schema.ts";
import { DAY, SECOND } from "../../src/system/time.ts";
import { BASE_SETTINGS } from "../../test/support/bot.ts";

export const DEFAULTS = settingsSchema.parse(BASE_SETTINGS);
const MONDAY = Date.parse("2030-01-07T00:00:00Z");

/** The seconds between the checks of a Monday on which nothing arrives. */
export function sleepsOfADay(): number[] {
  const sleeps: number[] = [];
  for (let now = MONDAY; now < MONDAY + DAY; now += (sleeps.at(-1) ?? 0) * SECOND) {
    sleeps.push(cadenceDelay(DEFAULTS, undefined, now).seconds);
  }
  return sleeps;
}
