import { once } from "node:events";
import { basename, dirname, join, relative } from "node:path";
import { watch } from "chokidar";
import { git, isInGit } from "../../../src/monitor-api.ts";
import { isOutputFolder } from "../checks/ignored.ts";
import type { Project } from "../results.ts";
import type { Survey } from "./survey.ts";

/** How far down a first check can appear. A folder with none may be a whole home. */
const DEPTH_WITHOUT_CHECKS = 3;

/**
 * Calls `onChange` when something may have changed. Only folders are watched: each tells of its own files, and a watch on
 * every file would double the memory.
 */
export async function watchFolders(project: Project, first: Survey, onChange: () => void) {
  const { root, bot } = project;
  let holding = foldersOf(first);
  let shallow = first.checks.length === 0;
  let ignored = ignoredByGit(root);
  const passed = new Set<string>();
  const skips = (path: string) => {
    const name = relative(root, path);
    if (name === "" || holding.has(name)) return false;
    if (shallow && name.split("/").length > DEPTH_WITHOUT_CHECKS) return true;
    return isOutputFolder(basename(name)) || ignored.has(`${name}/`) || (!!bot && name === "logs");
  };
  const isIgnored = (name: string): boolean =>
    ignored.has(name) || ignored.has(`${name}/`) || (dirname(name) !== "." && isIgnored(dirname(name)));
  const watcher = watch(root, {
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
    ignored: (path, stats) => {
      if (!stats?.isDirectory()) return stats !== undefined;
      if (skips(path)) passed.add(relative(root, path));
      return skips(path);
    },
  })
    .on("raw", (_, name, details) => {
      const { watchedPath = root } = details as { watchedPath?: string };
      // A log that is written all the time would never let the project go quiet.
      if (!isIgnored(relative(root, join(watchedPath, name ?? "")))) onChange();
    })
    .on("addDir", onChange)
    .on("error", () => {});
  await once(watcher, "ready").catch(() => {});
  return {
    /** Follows a change in what git ignores or tracks. */
    adjust(latest: Survey) {
      holding = foldersOf(latest);
      ignored = ignoredByGit(root);
      shallow = latest.checks.length === 0;
      const wanted = [...passed].filter((name) => !skips(join(root, name)));
      for (const name of wanted) passed.delete(name);
      if (wanted.length === 0) return;
      watcher.add(wanted.map((name) => join(root, name)));
      onChange();
    },
    close: () => watcher.close(),
  };
}

function foldersOf({ stamps }: Survey): Set<string> {
  const folders = new Set<string>();
  for (const path of stamps.keys())
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

/** Files, and folders with a closing slash. */
function ignoredByGit(root: string): Set<string> {
  if (!isInGit(root)) return new Set();
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const names = git(root, args, { maxBuffer: 64 << 20 })
    .stdout.split("\0")
    .filter(Boolean);
  // Git also lists a folder that is not ignored itself but holds only ignored files, and then lists those after it.
  return new Set(names.filter((name, index) => !(name.endsWith("/") && names[index + 1]?.startsWith(name))));
}
