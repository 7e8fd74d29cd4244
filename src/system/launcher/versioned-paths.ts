import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../files/files.ts";

/** A folder that is named after what it holds, as nvm, fnm, asdf, mise, Homebrew and pnpm's store have them. */
const VERSION = /^(v?\d+\.\d+\.\d+|opsbot-core@)/;

export function isVersionFolder(name: string): boolean {
  return VERSION.test(name);
}

/** Whether an upgrade of Node, or of what lies there, would take this path away. */
export function isVersioned(path: string): boolean {
  return path.split("/").some(isVersionFolder);
}

/** A PATH in which each folder that went with its version is replaced by the same folder of the others, newest first. */
export function followVersions(PATH: string): string {
  const follow = (folder: string) => (isVersioned(folder) && !existsSync(folder) ? inOtherVersions(folder) : folder);
  return PATH.split(":").flatMap(follow).join(":");
}

function inOtherVersions(path: string): string[] {
  const names = path.split("/");
  const at = names.findLastIndex(isVersionFolder);
  const parent = names.slice(0, at).join("/");
  return listFolder(parent)
    .filter(isVersionFolder)
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((version) => join(parent, version, ...names.slice(at + 1)))
    .filter((other) => existsSync(other));
}
