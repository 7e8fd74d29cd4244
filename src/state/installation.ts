import * as z from "zod/mini";
import { installationInUnits } from "../infra/recover.ts";
import type { Repo } from "../system/git/repo.ts";
import { keepDamaged, stateFile } from "./store/state-file.ts";

const schema = z.nullable(
  z.object({
    /** When the units were first installed. A bot with no cycle yet is timed from here. */
    at: z.number(),
    /** What the units need from the installing shell, so that drift is judged alike from any other. */
    environment: z.record(z.string(), z.string()),
    /** The copy of the package that they run, for the same reason. */
    launcher: z.optional(z.string()),
    /** The version of the package that wrote them. */
    version: z.optional(z.string()),
    /** Where the unit files went, for when the manager cannot be asked. */
    folder: z.optional(z.string()),
    /** The installed units, which can then be stopped even after their files were deleted. */
    units: z.optional(z.array(z.string())),
    /** Units that an install set out to change and has not finished with. */
    unapplied: z.optional(z.array(z.string())),
  }),
);

export type Installation = z.output<typeof schema>;

const file = stateFile("installation.json", schema, null);

/** Null while the bot has no units. Where the file is lost, the installed units say what it held. */
export const installation = {
  name: file.name,
  write: (repo: Repo, value: Installation): void => file.write(repo, value),
  read: (repo: Repo): Installation => installation.inspect(repo).value,
  inspect(repo: Repo): ReturnType<typeof file.inspect> {
    const stored = file.inspect(repo);
    const value = stored.found === "whole" ? undefined : installationInUnits(repo.root);
    if (!value) return stored;
    if (stored.found === "absent") keepDamaged(repo, file.name, "");
    return { value, found: stored.found === "absent" ? "deleted" : stored.found };
  },
};
