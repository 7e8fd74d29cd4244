import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

export const schema = z.strictObject({
  paths: described(
    z._default(z.array(z.string().check(z.regex(/^[^\p{Cc}*]+$/u, "must be the path of one file or folder"))), []),
    "Files whose new lines, and folders whose new files, become items. Relative to the bot's root.",
  ),
});

export type Options = z.output<typeof schema>;
