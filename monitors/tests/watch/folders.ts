import { once } from "node:events";
import { basename, dirname, join, relative } from "node:path";
import { watch } from "chokidar";
import { git } from "../../../src/index.ts";
import { isOutputFolder } from "../checks/ignored.ts";
import { isInGit } from "../project.ts";
import type { Project } from "../results.ts";
import type { Sources } from "./sources.ts";

export interface FolderWatch {
  /** Follows a change in what git ignores or tracks. */
  adjust(sources: Sources): void;
  close(): Promise<void>;
}

/**
 * Calls `ring` when something may have changed. Only folders are watched: each tells of its own files, and a watch on
 * every file would double the memory.
 */
export async function watchFolders(project: Project, sources: Sources, ring: () => void): Promise<FolderWatch> {
  const { root, bot } = project;
  let holding = foldersOf(sources);
  let ignored = ignoredByGit(root);
  const passed = new Set<string>();
  const skips = (path: string) => {
    const name = relative(root, path);
    if (name === "" || holding.has(name)) return false;
    const base = basename(name);
    return base === ".git" || isOutputFolder(base) || ignored.has(`${name}/`) || (!!bot && name === "logs");
  };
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
      if (!ignored.has(relative(root, join(watchedPath, name ?? "")))) ring();
    })
    .on("addDir", ring)
    .on("error", () => {});
  await once(watcher, "ready").catch(() => {});
  return {
    adjust(latest) {
      holding = foldersOf(latest);
      ignored = ignoredByGit(root);
      for (const name of passed) if (!skips(join(root, name)) && passed.delete(name)) watcher.add(join(root, name));
    },
    close: () => watcher.close(),
  };
}

function foldersOf({ stamps }: Sources): Set<string> {
  const folders = new Set<string>();
  for (const path of stamps.keys())
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

/** Files, and folders with a closing slash. */
function ignoredByGit(root: string): Set<string> {
  if (!isInGit(root)) return new Set();
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return new Set(git(root, args, { maxBuffer: 64 << 20 }).stdout.split("\0"));
}
