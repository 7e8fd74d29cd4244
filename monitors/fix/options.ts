import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

export const schema = z.strictObject({
  file: described(
    z._default(z.string().check(z.regex(/^\P{Cc}+$/u, "must be a path")), "loops/fix.mjs"),
    "The loop file, or an orchestrator's. Relative to the bot's root.",
  ),
  timeout_seconds: described(
    z._default(z.number().check(z.gt(0), z.lte(86_400)), 3600),
    "The time limit of one run, with all of its comments and loops.",
  ),
});

export type Options = z.output<typeof schema>;
