import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../system/git/repo.ts";

export type Job = "nudge" | "watchdog" | "check";

/** While this file exists, a path unit starts the job's service, which removes it first. */
export function flagPath(repo: Pick<Repo, "stateDir">, job: Job): string {
  return join(repo.stateDir, `${job}.flag`);
}

/** Has the jobs look again at once. It needs no connection to systemd, which the agent's shell may not have. */
export function requestRun(repo: Repo, ...jobs: Job[]): void {
  if (repo.readOnly || !existsSync(repo.stateDir)) return;
  try {
    for (const job of jobs) closeSync(openSync(flagPath(repo, job), "a"));
  } catch {
    // The periodic timers catch what this misses.
  }
}
