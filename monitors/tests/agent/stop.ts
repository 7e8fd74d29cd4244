import { type Answer, commandLine, escalate } from "../../../src/monitor-api.ts";
import { statusLine } from "../board/words.ts";
import type { Config } from "../config.ts";
import { type Board, isPressing, type Project, type Standing } from "../results.ts";
import { freshBoard } from "../watch/fresh.ts";
import { type Memory, readMemory, updateMemory, updateMemoryIfChanged } from "./memory.ts";
import { failing, message, regressionText, takeNews } from "./news.ts";
import { GATE_WAIT_LIMIT } from "./protect.ts";
import type { Turn } from "./turn-event.ts";

type Streak = NonNullable<Memory["streak"]>;

const HOLDS = 3;
/** A person's own session in a bot has seldom broken the tests, so it is held only once. */
const VISITOR_HOLDS = 1;

/** Keeps a session from ending its turn while a regression is open. */
export async function judgeStop(project: Project, turn: Turn, gate: Config["gate"]): Promise<Answer> {
  const board = await freshBoard(project, GATE_WAIT_LIMIT);
  const blocks = gate.inherited === "block";
  const red = board.checks.filter(
    ({ regressions, outcome }) => regressions.length > 0 || (blocks && outcome === "red"),
  );
  const names = red.map(failing).join("; ");
  const limit = turn.visitor ? VISITOR_HOLDS : HOLDS;
  if (red.length === 0) {
    const block = await updateMemory(project, turn.listener, (memory) =>
      holdForPressingNews(project, turn, board, memory),
    );
    if (block) return { block };
    if (!board.current)
      return { notice: message(["The checks did not finish in time, so the last edit is untested."]) };
    const isJudged = board.checks.every(({ outcome, doubt }) => outcome !== "unrun" && !doubt);
    return isJudged ? {} : { notice: message([statusLine(board)]) };
  }

  const answer = await updateMemory(project, turn.listener, (memory): Answer => {
    // The duplicate hook entry may be the one that records the loop's turns, so it must report the hold too.
    if (turn.isDuplicate()) return memory.idle ? {} : { block: message([`Still failing in ${names}`]) };
    memory.streak = nextStreak(
      memory.streak,
      red.flatMap((check) => keysOf(check, blocks)),
      limit,
    );
    memory.idle = memory.streak.tries > limit;
    if (memory.idle) return { notice: message([`No progress, so the agent may stop. Still failing in ${names}`]) };
    memory.escalated = undefined;
    const others = takeNews(project, board, memory).filter(({ kind }) => kind !== "regression");
    const order = `Your work is not done while these tests fail. Fix them before you stop (hold ${memory.streak.tries} of ${limit}).`;
    return { block: message([order, ...red.map(regressionText), ...others.map(({ text }) => text)]) };
  });
  if (answer.notice && project.bot && !turn.visitor && !readMemory(project, turn.listener).escalated) {
    const words = `The agent stopped with tests failing, after ${limit} holds with no progress: ${names}. See: ${commandLine(project, "tests run")}`;
    await escalate(project.bot, words, `tests ${names}`);
    await updateMemoryIfChanged(project, turn.listener, (memory) => Object.assign(memory, { escalated: true }));
  }
  return answer;
}

/** Holds the turn once for what may hide a regression, since no later hook could tell the agent. */
function holdForPressingNews(project: Project, turn: Turn, board: Board, memory: Memory): string | undefined {
  const unheard = takeNews(project, board, { ...memory }).filter(isPressing);
  const order =
    board.notices.findLast(isPressing)?.kind === "removed"
      ? "A failing test was removed, not fixed. Restore and fix it, or say why it had to go."
      : "The tests could not show that your work is sound. Find out why, or say so when you stop.";
  if (turn.isDuplicate()) return memory.idle ? undefined : message([order]);
  memory.streak = undefined;
  memory.idle = turn.visitor || unheard.length === 0;
  if (memory.idle) return undefined;
  const news = takeNews(project, board, memory).filter(({ kind }) => kind !== "regression");
  return message([order, ...news.map(({ text }) => text)]);
}

/** Only the first fix of a failure counts as progress, so two that alternate cannot hold a session for ever. */
function nextStreak(before: Streak | undefined, open: string[], limit: number): Streak {
  if (!before) return { tries: 1, open, fixed: [] };
  const [isOpen, wasOpen, wasFixed] = [new Set(open), new Set(before.open), new Set(before.fixed)];
  const fixed = before.open.filter((key) => !isOpen.has(key) && !wasFixed.has(key));
  const brokeSinceRelease = before.tries > limit && open.some((key) => !wasOpen.has(key) && !wasFixed.has(key));
  const tries = fixed.length > 0 || brokeSinceRelease ? 1 : before.tries + 1;
  return { tries, open, fixed: [...before.fixed, ...fixed] };
}

/** Failures without a name of their own are numbered, so that fewer of them is progress too. */
function keysOf({ name, regressions, failed, inherited }: Standing, withInherited: boolean): string[] {
  const rest = failed - (withInherited ? 0 : inherited) - regressions.length;
  const unnamed = Array.from({ length: Math.max(0, rest) }, (_, index) => index);
  return [...regressions.map((failure) => failure.name), ...unnamed].map((key) => JSON.stringify([name, key]));
}
