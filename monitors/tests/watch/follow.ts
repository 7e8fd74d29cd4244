import { readBoard } from "../board/read.ts";
import type { Board, Project } from "../results.ts";
import { nextBoard } from "./changes.ts";
import { watchProject } from "./watcher.ts";

/** Watches the project, or follows the process that does, and gives the board at first and whenever it changes. */
export async function* boardsOf(project: Project): AsyncGenerator<Board> {
  const ending = new AbortController();
  const { signal } = ending;
  const watching = watchProject(project, signal).finally(() => ending.abort());
  watching.catch(() => {});
  try {
    for (let board = readBoard(project); !signal.aborted; board = await nextBoard(project, signal, board)) yield board;
  } finally {
    ending.abort();
    await watching;
  }
}
