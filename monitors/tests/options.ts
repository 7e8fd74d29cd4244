import * as z from "zod/mini";
import { described, optionsOf } from "../../src/monitor-api.ts";
import type { Project } from "./results.ts";

export const schema = z.strictObject({
  quiet_ms: described(
    z._default(z.int().check(z.gte(10), z.lte(60_000)), 75),
    "How many milliseconds must pass without an edit before a run starts.",
  ),
  timeout_seconds: described(
    z._default(z.int().check(z.gte(1), z.lte(86_400)), 600),
    'A run of one check that takes longer is ended, and counts as "could not run".',
  ),
});

/** Outside a bot there are no settings, and the defaults hold. */
export function optionsFor({ bot }: Project): z.output<typeof schema> {
  return bot ? optionsOf(bot.settings, "tests", schema) : schema.parse({});
}
