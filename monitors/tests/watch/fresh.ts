import * as z from "zod/mini";
import { stateFile } from "../../../src/monitor-api.ts";
import { isWatched, readBoard } from "../board/read.ts";
import { boardFile } from "../board/store.ts";
import type { Board, Project } from "../results.ts";
import { untilStored } from "./changes.ts";
import { runRound, withRoundLock } from "./round.ts";
import { type Survey, survey } from "./survey.ts";

/** When a result was last asked of the watcher. */
export const askedFile = stateFile("asked.json", z.number(), 0);

/**
 * Results that cover every edit made before the call, unless `limit` runs out. It looks at the files themselves, so it
 * does not matter whether the watcher has heard of an edit yet.
 */
export async function freshBoard(project: Project, limit: number): Promise<Board> {
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(limit)));
  const wanted = survey(project);
  const covered = () => isCovered(project, wanted);
  while (!covered() && !signal.aborted) {
    if (isWatched(project)) {
      await askedFile.update(project, () => project.now());
      await untilStored(project, signal, () => covered() || !isWatched(project));
    } else {
      await withRoundLock(project, signal, async () => covered() || runRound(project, survey(project), signal));
    }
  }
  const current = covered();
  return { ...readBoard(project), current };
}

export function isCovered(
  project: Project,
  { fingerprint, beganAt }: Pick<Survey, "fingerprint" | "beganAt">,
): boolean {
  const { covers } = boardFile.read(project);
  // A round that is dated ahead is from before the clock was set back.
  return !!covers && (covers.prints.includes(fingerprint) || (covers.began > beganAt && covers.began <= project.now()));
}

/** Runs the checks in this process, whether or not anything has changed. */
export async function rerun(project: Project): Promise<Board> {
  const { signal } = new AbortController();
  await withRoundLock(project, signal, () => runRound(project, survey(project), signal));
  return readBoard(project);
}
