import { existsSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { watch } from "chokidar";
import {
  type ChangeFlag,
  changeFlag,
  Fault,
  MINUTE,
  openBotOrLastGood,
  ownIdentity,
  SECOND,
  withFileLock,
} from "../../../src/monitor-api.ts";
import { isWatched } from "../board/read.ts";
import { boardFile, watcherFile } from "../board/store.ts";
import { optionsFor } from "../options.ts";
import type { Project } from "../results.ts";
import { onStored, untilStored } from "./changes.ts";
import { watchFolders } from "./folders.ts";
import { askedFile, isCovered } from "./fresh.ts";
import { onlyOwnWrites } from "./own-writes.ts";
import { runRound, withRoundLock } from "./round.ts";
import { type Survey, survey } from "./survey.ts";

/** For what gives no event: network file systems, a host that is out of watches, a HEAD without a reflog. */
const POLL = MINUTE;

/** Watches until aborted. While another process is the project's watcher, it waits to take over. */
export async function watchProject(project: Project, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await withFileLock(
      join(project.stateDir, "watcher.running"),
      () => watchUnderLock({ ...project }, signal),
      SECOND / 10,
    );
    await untilStored(project, signal, () => !isWatched(project));
  }
}

async function watchUnderLock(project: Project, signal: AbortSignal): Promise<void> {
  // Each survey makes much short-lived garbage, for which V8 would grow the heap and keep it.
  setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1");
  const changed = changeFlag();
  const folders = await watchFolders(project, survey(project), changed.set);
  let headMoved = false;
  const reflog =
    project.bot &&
    watch(join(project.bot.gitDir, "logs/HEAD"), { ignoreInitial: true })
      .on("all", () => {
        headMoved = true;
        changed.set();
      })
      .on("error", () => {});
  const stopListening = onStored(project, (file) => file === "asked.json" && changed.set());
  try {
    watcherFile.write(project, ownIdentity());
    let settled: string | undefined;
    for (changed.set(); !signal.aborted; await changed.wait(POLL, signal)) {
      await changed.settle(optionsFor(project).quiet_ms);
      if (!existsSync(project.root)) throw new Fault("unusable", `${project.root} is gone.`);
      if (project.bot && headMoved) {
        headMoved = false;
        project.bot = await openBotOrLastGood(project.bot);
      }
      await withRoundLock(project, signal, async () => {
        const start = survey(project);
        if (isDue(project, start, settled)) {
          settled = await runUnlessEdited(project, start, changed, signal);
          changed.set();
        } else folders.adjust(start);
      });
    }
  } finally {
    stopListening();
    await Promise.all([folders.close(), reflog?.close()]);
    if (existsSync(project.stateDir)) watcherFile.write(project, null);
  }
}

/** A new watcher always runs the checks, since tools and dependencies may have changed unseen. */
function isDue(project: Project, now: Survey, settled?: string): boolean {
  if (settled === undefined) return true;
  if (isCovered(project, now)) return false;
  const { covers } = boardFile.read(project);
  return now.fingerprint !== settled || !covers || askedFile.read(project) >= covers.began;
}

async function runUnlessEdited(project: Project, start: Survey, changed: ChangeFlag, signal: AbortSignal) {
  const over = new AbortController();
  const end = () => over.abort();
  signal.addEventListener("abort", end);
  const round = runRound(project, start, over.signal).finally(end);
  const listen = async () => {
    while (!over.signal.aborted) {
      await changed.wait(POLL, over.signal);
      await changed.settle(optionsFor(project).quiet_ms / 3, over.signal);
      if (!over.signal.aborted && !onlyOwnWrites(start, survey(project), boardFile.read(project).strikes)) return;
    }
  };
  const [settled] = await Promise.all([round, listen().finally(end)]).finally(() =>
    signal.removeEventListener("abort", end),
  );
  return settled;
}
