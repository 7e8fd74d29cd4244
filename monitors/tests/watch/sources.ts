import { lstatSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { Fault, git, isInGit } from "../../../src/monitor-api.ts";
import { entriesOf } from "../checks/folder.ts";
import { isOutputFolder } from "../checks/ignored.ts";
import type { Project } from "../results.ts";

/** The files whose edits matter, by their paths from the root. */
export interface Sources {
  /** Something that differs after any write. */
  stamps: Map<string, string>;
  tracked: Set<string>;
}

const EDITOR_LEFTOVER = /(^|\/)(\.#[^/]*|#[^/]*#|4913|\.DS_Store)$|(~|\.sw[a-p]|\.pyc)$/;

export function readSources({ root, bot }: Project): Sources {
  const sources: Sources = { stamps: new Map(), tracked: new Set() };
  const add = (folder: string, inGit: boolean) => {
    for (const { name, tracked } of inGit ? listedByGit(join(root, folder)) : listedOnDisk(join(root, folder))) {
      const path = folder + name;
      if (bot && path.startsWith("logs/")) continue;
      if (!tracked && (EDITOR_LEFTOVER.test(path) || name.split("/").slice(0, -1).some(isOutputFolder))) continue;
      const stats = statOf(`${root}/${path}`);
      if (stats?.isDirectory()) {
        // Git lists a submodule, or a repository inside this one, as one entry.
        const repository = statOf(join(root, path, ".git")) !== undefined;
        if (repository || !inGit) add(join(path, "/"), repository);
      } else if (stats) {
        sources.stamps.set(path, `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
        if (tracked) sources.tracked.add(path);
      }
    }
  };
  add("", isInGit(root));
  return sources;
}

function listedByGit(folder: string): { name: string; tracked: boolean }[] {
  const args = ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"];
  const listed = git(folder, args, { maxBuffer: 256 << 20 });
  if (!listed.ok) throw new Fault("unusable", `Cannot list the files of ${folder}: ${listed.error}.`);
  return listed.stdout
    .split("\0")
    .filter(Boolean)
    .map((line) => ({ name: line.slice(2), tracked: line[0] !== "?" }));
}

function listedOnDisk(folder: string): { name: string; tracked: boolean }[] {
  return entriesOf(folder)
    .filter(({ name }) => name !== ".git")
    .map((entry) => ({ name: entry.isDirectory() ? `${entry.name}/` : entry.name, tracked: false }));
}

/** A link to a file stands for that file. One to a folder is not followed. */
function statOf(path: string): Stats | undefined {
  try {
    const own = lstatSync(path, { throwIfNoEntry: false });
    const target = own?.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return target?.isFile() ? target : own;
  } catch {
    return undefined;
  }
}
