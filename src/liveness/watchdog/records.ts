import { futimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";
import { statIfPresent, withFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";

/** When the watchdog last came to a decision. */
export function lastWatchdogRun(repo: Repo): number | undefined {
  return statIfPresent(runPath(repo))?.mtimeMs;
}

/** The time is an empty file's own, which costs no sync and needs no free block. */
export function noteWatchdogRun(repo: Repo): void {
  if (repo.readOnly) return;
  const now = new Date(repo.now());
  try {
    withFile(runPath(repo), "a", (fd) => futimesSync(fd, now, now));
  } catch {
    // The watchdog's messages matter more. `status` will call it late, which is the safe error.
  }
}

function runPath(repo: Repo): string {
  return join(repo.stateDir, "watchdog.ran");
}

/** When the watchdog first saw a bot with neither a cycle nor units, which it then times from. */
export const firstWatch = stateFile("first-watch.json", z.nullable(z.number()), null, { memoryFallback: true });

const trouble = z.object({
  key: z.string(),
  title: z.string(),
  cause: z.string(),
  detail: z.string(),
  advice: z.string(),
});

/** What was last found wrong with the bot's units. It stands while systemd cannot be asked. */
export const lastSurvey = stateFile(
  "survey.json",
  z.object({ at: z.number(), troubles: z.array(trouble) }),
  {
    at: 0,
    troubles: [],
  },
  { memoryFallback: true },
);
