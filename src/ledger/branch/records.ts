import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";

/** This host's last commit to the state branch. Without it, the next commit stores every file afresh. */
export const lastCommit = stateFile(
  "branch-commit.json",
  z.nullable(
    z.object({
      id: z.string(),
      at: z.number(),
      /** By path, a text that changes whenever what would be committed does. */
      versions: z.record(z.string(), z.string()),
    }),
  ),
  null,
);

const haltSchema = z.object({ cause: z.enum(["moved", "unrestored"]), detail: z.string(), since: z.number() });

export type Halt = z.output<typeof haltSchema>;

/** Why this host takes no work: another host has pushed the state branch, or the record cannot be restored. */
export const halt = stateFile("branch-halt.json", z.nullable(haltSchema), null);
