import { type Answer, MINUTE, messageOf } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import { readConfig } from "../config.ts";
import type { Board, Project } from "../results.ts";
import { freshBoard } from "../watch/fresh.ts";
import { holdWatcher, releaseWatcher } from "../watch/sessions.ts";
import { waitIdle } from "./idle.ts";
import { forgetOld, type Memory, updateMemory, updateMemoryIfChanged } from "./memory.ts";
import { message, takeNews } from "./news.ts";
import { judgeCall } from "./protect.ts";
import { clearQuiet, markQuiet } from "./quiet.ts";
import { judgeStop } from "./stop.ts";
import type { Turn } from "./turn-event.ts";

const SETTLE_WAIT_LIMIT = MINUTE / 2;

/** A fault of ours, or in `.overwatch.json`, is reported to the agent. It never holds a turn or denies a call. */
export async function answerTurn(project: Project, turn: Turn): Promise<Answer> {
  try {
    return await answer(project, turn);
  } catch (error) {
    const fault = messageOf(error);
    const text = message([`The tests are not being watched, and nothing is held: ${fault}`]);
    if (turn.event === "Stop") return { notice: text };
    if (turn.mute || turn.event === "Idle" || turn.event === "SessionEnd") throw error;
    const isNew = await updateMemoryIfChanged(project, turn.listener, (memory) => {
      const before = memory.fault;
      memory.fault = fault;
      return before !== fault;
    }).catch(() => true);
    return isNew ? { context: text, notice: text } : {};
  }
}

async function answer(project: Project, turn: Turn): Promise<Answer> {
  const { event, session, listener, pid } = turn;
  if (event === "Idle") return project.bot ? {} : waitIdle(project, turn);
  const isToolCall = /^(Pre|Post)ToolUse/.test(event);
  if (!isToolCall) clearQuiet(project);
  if (event !== "Stop") await updateMemoryIfChanged(project, listener, (memory) => markActive(project, turn, memory));
  if (event === "SessionEnd") {
    if (!turn.replaced) await releaseWatcher(project, session);
    return {};
  }

  const config = readConfig(project);
  if (!config.enabled) return {};
  await holdWatcher(project, { session, pid });
  if (event === "Stop") return judgeStop(project, turn, config.gate);
  if (event === "SessionStart") forgetOld(project);

  const judged = event === "PreToolUse" ? await judgeCall(project, config.gate, turn) : undefined;
  if (judged?.red.length) {
    const shown = new Set(judged.red.map(({ name }) => name));
    const others = (await takeUnheard(project, turn, judged.board)).filter(
      ({ kind, check }) => kind !== "regression" || !shown.has(check),
    );
    return { deny: message([...judged.reasons, ...judged.warnings, ...others.map(({ text }) => text)]) };
  }
  const notice = message(judged?.warnings ?? []);
  if (turn.mute) return { notice };
  const board = turn.settle ? await freshBoard(project, SETTLE_WAIT_LIMIT) : readBoard(project);
  const news = await takeUnheard(project, turn, board);
  if (isToolCall) markQuiet(project, turn, config, board);
  return { context: message(news.map(({ text }) => text)), notice };
}

function markActive(project: Project, { event, listener, session, compacted }: Turn, memory: Memory): void {
  // A compaction may come in a turn or between two. Any other start leaves the session waiting for a prompt.
  if (event === "SessionStart") {
    if (!compacted) memory.idle = true;
    return;
  }
  memory.idle = undefined;
  memory.waiter = undefined;
  // In a bot each cycle is a prompt, and would be held again for what the operator already knows.
  if (event === "UserPromptSubmit" && !project.bot) memory.streak = undefined;
  if (listener !== session) memory.knowsBacklog = true;
}

function takeUnheard(project: Project, turn: Turn, board: Board) {
  return (turn.compacted ? updateMemory : updateMemoryIfChanged)(project, turn.listener, (memory) => {
    memory.fault = undefined;
    if (turn.compacted && !turn.isDuplicate()) memory.heard = undefined;
    return takeNews(project, board, memory);
  });
}
