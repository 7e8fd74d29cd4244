import * as z from "zod/mini";
import { stateFile } from "./store.ts";

const schema = z.nullable(
  z.object({
    /** When the units were first installed. A bot with no cycle yet is timed from here. */
    at: z.number(),
    /** What the units need from the installing shell, so that drift is judged alike from any other. */
    environment: z.record(z.string(), z.string()),
  }),
);

/** Null while the bot has no units. */
export const installation = stateFile("installation.json", schema, null);
