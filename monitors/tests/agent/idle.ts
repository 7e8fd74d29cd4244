import { randomUUID } from "node:crypto";
import { watch } from "node:fs";
import { type Answer, identify, SECOND } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import type { Board, Project } from "../results.ts";
import { nextBoard } from "../watch/changes.ts";
import { type Memory, memoryFolder, updateMemoryIfChanged } from "./memory.ts";
import { message, takeNews } from "./news.ts";
import type { Turn } from "./turn-event.ts";

/** How often to check that the client lives, since a killed one sends no event. */
const CLIENT_CHECK = 10 * SECOND;

/** Waits beside an idle session, to wake it for a regression. It gives up once the session goes on, or ends. */
export async function waitIdle(project: Project, { listener, pid }: Turn): Promise<Answer> {
  const waiter = randomUUID();
  const clientOf = () => (pid === undefined ? "" : identify(pid));
  const client = clientOf();
  await updateMemoryIfChanged(project, listener, (memory) => Object.assign(memory, { waiter }));

  while (client !== undefined && clientOf() === client) {
    const round = new AbortController();
    try {
      const board = readBoard(project);
      const changed = anyChange(project, board, round.signal);
      const answer = await updateMemoryIfChanged(project, listener, (memory) =>
        memory.waiter === waiter ? wakeFor(project, board, memory) : {},
      );
      if (answer) return answer;
      await changed;
    } finally {
      round.abort();
    }
  }
  return {};
}

/** This hook starts together with that of SessionStart or Stop, and reports nothing until that has marked it idle. */
function wakeFor(project: Project, board: Board, memory: Memory): Answer | undefined {
  if (!memory.idle || !board.enabled) return undefined;
  const isOpen = (name: string) => board.checks.some((check) => check.name === name && check.regressions.length > 0);
  const unheard = takeNews(project, board, { ...memory });
  if (!unheard.some(({ kind, check, pressing }) => pressing || (kind === "regression" && isOpen(check))))
    return undefined;
  Object.assign(memory, { idle: undefined, waiter: undefined });
  return { wake: message(takeNews(project, board, memory).map(({ text }) => text)) };
}

function anyChange(project: Project, board: Board, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, CLIENT_CHECK);
    signal.addEventListener("abort", () => clearTimeout(timer));
    // Where a watch fails, the timer still brings the next look.
    nextBoard(project, signal, board).then(resolve, () => {});
    watch(memoryFolder(project), { signal }, resolve).on("error", () => {});
  });
}
