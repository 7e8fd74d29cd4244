import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { ifPresent } from "../../../src/monitor-api.ts";
import { isSecretFile } from "../redact.ts";

/** `path` from the root, judged by its name alone, which is all that a file in history has. */
export function namedInside(root: string, path: string): string {
  const name = relative(root, resolve(root, path));
  if (name.split("/")[0] === "..") throw new Error(`${path} is outside the project.`);
  if (isWithheld(name)) throw new Error(`${path} may hold secrets, and is not shown.`);
  return name || ".";
}

/** The real path of something that exists. Both its name and where its links lead must be fit to show. */
export function realInside(root: string, path: string): string {
  const real = ifPresent(() => realpathSync(resolve(root, namedInside(root, path))));
  if (real === undefined) throw new Error(`${path} does not exist.`);
  const name = relative(realpathSync(root), real);
  if (name.split("/")[0] === "..") throw new Error(`${path} leads outside the project.`);
  if (isWithheld(name)) throw new Error(`${path} leads to what may hold secrets, and is not shown.`);
  return real;
}

/** git's own folder has the remotes' passwords, and every secret that was ever committed. */
export function isWithheld(name: string): boolean {
  return name.split("/").includes(".git") || isSecretFile(name);
}
