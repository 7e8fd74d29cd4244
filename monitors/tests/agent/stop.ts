import { type Answer, commandLine, escalate } from "../../../src/monitor-api.ts";
import type { Board, Project, Standing } from "../results.ts";
import { freshBoard } from "../watch/fresh.ts";
import { type Memory, recall, remember, revise } from "./memory.ts";
import { failing, message, regressionText, takeNews } from "./news.ts";
import { GATE_PATIENCE } from "./protect.ts";
import type { Turn } from "./turn-event.ts";

type Streak = NonNullable<Memory["streak"]>;

const HOLDS = 3;
/** Somebody who looks in on a bot has seldom broken its tests, so one reminder has to do. */
const VISITOR_HOLDS = 1;

/** Holds a session's turn open while a regression is. */
export async function judgeStop(project: Project, turn: Turn): Promise<Answer> {
  const board = await freshBoard(project, GATE_PATIENCE);
  const red = board.checks.filter(({ regressions }) => regressions.length > 0);
  const names = red.map(failing).join("; ");
  const limit = turn.visitor ? VISITOR_HOLDS : HOLDS;
  if (red.length === 0) {
    const block = await revise(project, turn.listener, (memory) => lastWord(project, turn, board, memory));
    if (block) return { block };
    return board.current
      ? {}
      : { notice: message(["The checks did not finish in time, so the last edit is untested."]) };
  }

  const answer = await revise(project, turn.listener, (memory): Answer => {
    // The entry that records the loop's turns may be the twin, so it too has to know of a hold.
    if (turn.isTwin()) return memory.idle ? {} : { block: message([`Still failing in ${names}`]) };
    memory.streak = nextStreak(memory.streak, red.flatMap(keysOf), limit);
    memory.idle = memory.streak.tries > limit;
    if (memory.idle) return { notice: message([`No progress, so the agent may stop. Still failing in ${names}`]) };
    memory.escalated = undefined;
    const others = takeNews(project, board, memory).filter(({ kind }) => kind !== "regression");
    const order = `Your work is not done while these tests fail. Fix them before you stop (hold ${memory.streak.tries} of ${limit}).`;
    return { block: message([order, ...red.map(regressionText), ...others.map(({ text }) => text)]) };
  });
  if (answer.notice && project.bot && !turn.visitor && !recall(project, turn.listener).escalated) {
    const words = `The agent stopped with tests failing, after ${limit} holds with no progress: ${names}. See: ${commandLine(project, "tests run")}`;
    await escalate(project.bot, words, `tests ${names}`);
    await remember(project, turn.listener, (memory) => Object.assign(memory, { escalated: true }));
  }
  return answer;
}

/** A failing test that the turn's last edit removed has no later step to be told at, so the turn gets one more. */
function lastWord(project: Project, turn: Turn, board: Board, memory: Memory): string | undefined {
  const order = "A failing test was removed, not fixed. Restore and fix it, or say why it had to go.";
  if (turn.isTwin()) return memory.idle ? undefined : message([order]);
  memory.streak = undefined;
  memory.idle = turn.visitor || !takeNews(project, board, { ...memory }).some(({ kind }) => kind === "removed");
  if (memory.idle) return undefined;
  const news = takeNews(project, board, memory).filter(({ kind }) => kind !== "regression");
  return message([order, ...news.map(({ text }) => text)]);
}

/** Progress is a failure that goes for the first time, so two that take turns cannot hold a session for ever. */
function nextStreak(before: Streak | undefined, open: string[], limit: number): Streak {
  if (!before) return { tries: 1, open, fixed: [] };
  const [isOpen, wasOpen, wasFixed] = [new Set(open), new Set(before.open), new Set(before.fixed)];
  const fixed = before.open.filter((key) => !isOpen.has(key) && !wasFixed.has(key));
  const brokeSinceRelease = before.tries > limit && open.some((key) => !wasOpen.has(key) && !wasFixed.has(key));
  const tries = fixed.length > 0 || brokeSinceRelease ? 1 : before.tries + 1;
  return { tries, open, fixed: [...before.fixed, ...fixed] };
}

/** Failures without a name of their own are numbered, so that fewer of them is progress too. */
function keysOf({ name, regressions, failed, inherited }: Standing): string[] {
  const unnamed = Array.from({ length: Math.max(0, failed - inherited - regressions.length) }, (_, index) => index);
  return [...regressions.map((failure) => failure.name), ...unnamed].map((key) => JSON.stringify([name, key]));
}
