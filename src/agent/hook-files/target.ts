import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import { CLIENT_VARIABLES, type ClientName } from "../../settings/names.ts";
import { Fault } from "../../system/fault.ts";
import { ifPresent } from "../../system/files/files.ts";
import { launcher } from "../../system/package.ts";
import { shellQuote } from "../../system/shell-quote.ts";

/** One project, or every project of this user. */
export type Place = { scope: "project"; root: string } | { scope: "global" };

/** Whose hooks, and where. */
export type Target = { client: ClientName } & Place;

/** The target that `--scope` and `--dir` name. `top` gives the project where neither does. */
export async function targetFor(
  client: ClientName,
  { scope = "project", dir }: { scope?: Target["scope"]; dir?: string },
  top: () => string | Promise<string>,
): Promise<Target> {
  if (dir !== undefined && !ifPresent(() => statSync(dir))?.isDirectory()) {
    throw new Fault("unusable", `--dir ${shellQuote(dir)} is not a folder. Name the project's folder.`);
  }
  if (scope === "global") return { client, scope };
  return { client, scope, root: dir === undefined ? await top() : resolve(dir) };
}

export function clientFolder(target: Target): string {
  const { folder } = CLIENTS[target.client].hooks;
  if (target.scope === "project") return join(target.root, folder);
  return resolve(process.env[CLIENT_VARIABLES[target.client].home] || join(homedir(), folder));
}

export function hookFilePath(target: Target): string {
  return join(clientFolder(target), CLIENTS[target.client].hooks.file);
}

/** The launcher's path from the project's root, if it lies inside. That path holds in every clone. */
export function launcherInProject(target: Place): string | undefined {
  if (target.scope === "global") return undefined;
  // pnpm and `npm link` put a link here, which outlasts the folder behind it.
  const linked = "node_modules/opsbot-core/scripts/opsbot-core";
  if (ifPresent(() => realpathSync(join(target.root, linked))) === launcher) return linked;
  const path = relative(realpathSync(target.root), launcher);
  return path.startsWith("../") ? undefined : path;
}
