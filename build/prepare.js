// Installs the build tools if they are missing, then builds. It runs before anything is installed, so it imports
// nothing but Node itself.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const root = join(import.meta.dirname, "..");

if (!existsSync(join(root, "node_modules/esbuild"))) {
  const args = ["ci", "--global=false", "--include=dev", "--ignore-scripts", "--prefix", "."];
  execFileSync("npm", args, { cwd: root, stdio: ["ignore", 2, 2] });
}
await import("./bundle.js");
undoGlobalLink();

/**
 * For `npm install --global git+URL`, npm prepares a temporary clone with a nested install. That inherits `--global`,
 * and links the clone into the global folder. npm would then unpack through the link, delete the clone and exit 0,
 * leaving no command. The nested install is known by `_PACOTE_NO_PREPARE_`, and needs its link until it ends.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: nested, npm_config_global_prefix: prefix } = process.env;
  if (nested || !prefix || !basename(root).startsWith("git-clone")) return;
  const { name } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const installed = join(prefix, "lib/node_modules", name);
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink() || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
