import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ifPresent, readText, replaceFile } from "../files/files.ts";
import { launcher, packageRoot } from "../package.ts";
import { shellQuote } from "../shell-quote.ts";
import { isVersioned, isVersionFolder } from "./versioned-paths.ts";

/** A script of the user's that finds the package. It ignores XDG_DATA_HOME, which a unit or a hook may not have. */
export function forwarderPath(): string {
  return join(homedir(), ".local/share/opsbot/opsbot-core");
}

/**
 * The path to write into units, hooks, the skill and allow rules: one that outlasts an upgrade of Node or the package.
 * Whoever writes it calls `installForwarder` too.
 */
export function lastingLauncher(): string {
  if (!isVersioned(launcher)) return launcher;
  return pnpmLink() ?? forwarderPath();
}

/** The path for a hint. An agent that names this very copy has allow rules for that path, and not for the forwarder. */
export function calledLauncher(): string {
  const lasting = lastingLauncher();
  if (lasting !== forwarderPath()) return lasting;
  return process.env.OPSBOT_FORWARDED && existsSync(lasting) ? lasting : launcher;
}

/** Points the forwarder at this copy of the package, if this copy needs one. */
export function installForwarder(): void {
  const path = forwarderPath();
  if (lastingLauncher() !== path) return;
  const anyVersion = launcher.split("/").map((name) => (isVersionFolder(name) ? "*" : name && shellQuote(name)));
  const text = readFileSync(join(packageRoot, "templates/forwarder.sh"), "utf8")
    .replace("'{{launcher}}'", () => shellQuote(launcher))
    .replace("/{{anyVersion}}/*", () => anyVersion.join("/"));
  if (readText(path) !== text) replaceFile(path, text, 0o755);
}

/** pnpm keeps a link to the current version beside its store, or in the `node_modules` there. */
function pnpmLink(): string | undefined {
  const beside = /^(.*)\/\.pnpm\//.exec(launcher)?.[1];
  if (!beside || isVersioned(beside)) return undefined;
  return [beside, join(beside, "node_modules")]
    .map((folder) => join(folder, "opsbot-core/scripts/opsbot-core"))
    .find((link) => ifPresent(() => realpathSync(link)) === launcher);
}
