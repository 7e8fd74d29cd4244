import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { configHome } from "../system/files/folders.ts";
import type { Repo } from "../system/git/repo.ts";
import { parseJson } from "../system/json.ts";
import { isSameFolder, readUnitFiles } from "../system/systemd/unit-files.ts";
import { unitName } from "../system/systemd/unit-names.ts";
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

/** How a checkout's units were installed, read back from their files. It does not ask systemd. */
function installationInUnits(root: string): Installation | undefined {
  for (const home of new Set([configHome(), join(homedir(), ".config")])) {
    const folder = join(home, "systemd/user");
    const own = [...readUnitFiles(folder).values()].filter(({ marker }) => marker && isSameFolder(marker.root, root));
    const watchdog = own.find(({ name, marker }) => marker && name === unitName(marker.bot, "watchdog"));
    if (!watchdog) continue;
    return {
      at: statSync(join(folder, watchdog.name)).mtimeMs,
      environment: environmentIn(watchdog.text),
      launcher: watchdog.marker?.launcher,
      folder,
      units: own.map(({ name }) => name),
    };
  }
  return undefined;
}

/** Apart from its doubled `%`, the value of an `Environment=` line of ours is a JSON string. */
function environmentIn(unit: string): Record<string, string> {
  const pairs = [...unit.matchAll(/^Environment=(".*")$/gm)].map(([, quoted = ""]) => {
    const [name = "", value = ""] = String(parseJson(quoted.replaceAll("%%", "%"))).split(/=(.*)/s);
    return [name, value] as const;
  });
  return Object.fromEntries(pairs);
}
