import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";

const promptSchema = z.object({
  at: z.number(),
  /** `wake` for `--now`. */
  kind: z.enum(["nudge", "wake"]),
  /** The serial number of the last cycle begun before it. */
  cycle: z.number(),
  /** Whether a turn was seen to begin. */
  confirmed: z.boolean(),
});

export type Prompt = z.output<typeof promptSchema>;

/** The prompts sent since the last cycle began, oldest first. */
export const nudges = stateFile("nudges.json", z.array(promptSchema), [], { spare: true });
