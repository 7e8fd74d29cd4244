// Installs the build tools if they are missing, then builds. It runs before anything is installed, so it imports
// nothing but Node itself.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

if (!existsSync(join(root, "node_modules/esbuild"))) {
  const args = ["ci", "--global=false", "--include=dev", "--ignore-scripts", "--prefix", "."];
  execFileSync("npm", args, { cwd: root, stdio: ["ignore", 2, 2] });
}
await import("./bundle.js");
