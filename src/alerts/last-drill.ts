import * as z from "zod/mini";
import { stateFile } from "../state/store/state-file.ts";

const schema = z.array(z.object({ script: z.string(), at: z.number(), error: z.optional(z.string()) }));

/** How each escalation script fared in the last drill. */
export const lastDrill = stateFile("drill.json", schema, []);
