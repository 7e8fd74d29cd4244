import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  openBot,
  optionsOf,
  packageRoot,
  pathFrom,
  type Repo,
  replaceFile,
  secretsPath,
} from "../../../src/monitor-api.ts";
import { schema } from "../options.ts";
import { linkLibrary } from "./link.ts";

/** Writes the example loop, unless the bot has a loop file. */
export async function scaffold(repo: Repo): Promise<string[]> {
  // A monitor may be added before the settings are committed.
  const bot = await openBot(repo).catch(() => undefined);
  const { file } = bot ? optionsOf(bot.settings, "fix", schema) : schema.parse({});
  const path = pathFrom(repo.root, file);
  const kept = existsSync(path);
  if (!kept) replaceFile(path, readFileSync(join(packageRoot, "templates/fix/loop.mjs")));
  linkLibrary(path);
  if (kept) return [`kept ${file}`];
  return [
    `added ${file}, an example loop`,
    `Put FIX_REPO (owner/name), GITHUB_TOKEN and ANTHROPIC_API_KEY in ${secretsPath(bot?.settings.name ?? "NAME")}.`,
  ];
}
