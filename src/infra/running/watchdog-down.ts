import { join } from "node:path";
import { readText, removeFile, statIfPresent } from "../../system/files/files.ts";
import { runtimeFolder } from "../../system/files/folders.ts";
import type { Repo } from "../../system/git/repo.ts";
import { shortHash } from "../../system/short-hash.ts";
import { SECOND } from "../../system/time.ts";

/**
 * Where `units/watchdog-failed.sh.hbs` keeps its incident's id, which ends in the second at which it began. `told` is a
 * path; `fallback`, for when that cannot be written, and `untold` are names in the user's runtime folder.
 */
export function watchdogDownFiles({ stateDir }: Repo): { told: string; fallback: string; untold: string } {
  const stem = `opsbot-${shortHash(stateDir)}`;
  return { told: join(stateDir, "watchdog-down"), fallback: `${stem}.watchdog-down`, untold: `${stem}.untold` };
}

/** The incident, once the operator has been told that the watchdog cannot run. */
export function readWatchdogDown(repo: Repo): { id: string; since: number } | undefined {
  const id = toldPaths(repo)
    .map((path) => readText(path)?.trim())
    .find(Boolean);
  return id ? { id, since: Number(/-(\d+)$/.exec(id)?.[1]) * SECOND || repo.now() } : undefined;
}

/** The next failure is then told anew, so this is for the end of a run that worked. */
export function clearWatchdogDown(repo: Repo): void {
  if (!repo.readOnly) for (const path of toldPaths(repo)) removeFile(path);
}

function toldPaths(repo: Repo): string[] {
  const { told, fallback } = watchdogDownFiles(repo);
  return [told, join(runtimeFolder(), fallback)].filter((path) => statIfPresent(path)?.isFile());
}
