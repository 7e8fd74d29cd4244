import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";

const trouble = z.object({
  key: z.string(),
  title: z.string(),
  cause: z.string(),
  detail: z.string(),
  advice: z.string(),
});

/** What was last found wrong with the bot's units. It stands while systemd cannot be asked. */
export const lastSurvey = stateFile(
  "survey.json",
  z.object({ at: z.number(), troubles: z.array(trouble) }),
  {
    at: 0,
    troubles: [],
  },
  { spare: true },
);
