import { cpSync } from "node:fs";
import { join } from "node:path";
import { packageRoot, run } from "./bot.ts";

/** Copies the built package to `folder`, and gives a function that runs that copy in the bot. */
export function vendored(bot, folder) {
  for (const part of ["scripts", "dist", "templates", "package.json"]) {
    cpSync(join(packageRoot, part), join(folder, part), { recursive: true });
  }
  return (words) => run(join(folder, "scripts/opsbot-core"), words.split(" "), { cwd: bot.root, env: bot.env });
}

/** A folder name that a shell would take apart. */
export const AWKWARD = `it's "a" $(touch x); \`b\` $& ü`;
