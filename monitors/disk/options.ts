import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

const percent = () => z._default(z.number().check(z.gte(0), z.lte(100)), 5);

export const schema = z.strictObject({
  paths: described(
    z._default(z.array(z.string().check(z.regex(/^\P{Cc}+$/u, "must be a path"))).check(z.minLength(1)), ["."]),
    "A path on each file system to check. Relative to the bot's root.",
  ),
  min_free_percent: described(percent(), "Less free space than this share is low. 0 turns it off."),
  min_free_mb: described(z._default(z.number().check(z.gte(0)), 0), "Less free space than this many MiB is low too."),
  min_free_inodes_percent: described(percent(), "Fewer free inodes than this share is low. 0 turns it off."),
});

export type Options = z.output<typeof schema>;
