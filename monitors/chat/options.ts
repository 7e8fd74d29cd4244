import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

export const schema = z.strictObject({
  channels: described(
    z.optional(z.array(z.enum(["telegram", "slack", "discord", "ntfy"]))),
    "The services to read. By default, each on which chat.operators names someone.",
  ),
});
