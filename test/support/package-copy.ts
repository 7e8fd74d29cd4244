import { cpSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./bot.ts";

/** Puts the built package in `folder`, as a package manager would, and gives its launcher. */
export function copyPackage(folder) {
  for (const part of ["dist/lib", "scripts", "templates", "package.json"]) {
    cpSync(join(packageRoot, part), join(folder, part), { recursive: true });
  }
  return join(folder, "scripts/opsbot-core");
}
