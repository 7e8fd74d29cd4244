import { mkdirSync, watch } from "node:fs";
import { changeFlag, SECOND } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import type { Board, Project } from "../results.ts";

/** For what writes no file, such as a watcher's death, and for a host that is out of watches. */
const POLL = SECOND;

/** Resolves when the board differs from `last`, or with the board as it is once aborted. */
export async function nextBoard(project: Project, signal: AbortSignal, last = readBoard(project)): Promise<Board> {
  const before = JSON.stringify(last);
  await untilStored(project, signal, () => JSON.stringify(readBoard(project)) !== before);
  return readBoard(project);
}

/** Waits until `test` holds of the stored state, or until aborted. */
export async function untilStored(project: Project, signal: AbortSignal, test: () => boolean): Promise<void> {
  const changed = changeFlag();
  const stop = onStored(project, changed.set);
  try {
    while (!signal.aborted && !test()) {
      await changed.wait(POLL, signal);
      changed.clear();
    }
  } finally {
    stop();
  }
}

/** Calls `then` when a stored file is replaced. It gives the function that ends this. */
export function onStored(project: Project, then: (file: string) => void): () => void {
  mkdirSync(project.stateDir, { recursive: true });
  try {
    const watcher = watch(project.stateDir, (_, file) => file?.endsWith(".json") && then(file)).on("error", () => {});
    return () => watcher.close();
  } catch {
    return () => {};
  }
}
