import { noteEnd } from "../agent/usage/cycles.ts";
import { commitLogs } from "../ledger/commit.ts";
import { appendCycle, COMMIT, type Failure, type FinishLine, findRecord } from "../ledger/cycle-log/records.ts";
import { type Pushed, type PushHold, push } from "../ledger/push.ts";
import { readWatermark, writeWatermark } from "../ledger/watermark.ts";
import { HOME_INPUT, whyNoScriptRuns } from "../scripts/away.ts";
import { scriptsAt } from "../scripts/find.ts";
import { runScript } from "../scripts/run.ts";
import type { Bot } from "../state/bot/open.ts";
import { closeShown } from "../state/items.ts";
import { type Lock } from "../state/lock.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { printable } from "../system/text.ts";
import { SECOND, stamp } from "../system/time.ts";
import { withCommandLock } from "./command-lock.ts";
import { requireOwnLock } from "./held-lock.ts";
import { leaveCycle, type Next, promiseWake, recordRecovery } from "./next.ts";

export type Closing = Pick<FinishLine, "records" | "degraded" | "summary">;

export interface Ended {
  result: "ended";
  line: FinishLine;
  /** What the end scripts printed. */
  output: string[];
  /** End scripts that failed, and a commit that did. Neither fails the cycle. */
  failed: Failure[];
  pushed: Pushed;
  next: Next;
}

export async function endCycle(bot: Bot, closing: Closing, hold?: PushHold): Promise<Ended> {
  const ended = await withCommandLock(bot, () => finish(bot, closing, hold), 10 * SECOND);
  if (ended.result === "wait") throw new Fault("refused", `Cannot end the cycle yet: ${ended.who} is busy. Try again.`);
  return ended;
}

async function finish(bot: Bot, closing: Closing, hold?: PushHold): Promise<Ended> {
  const lock = requireOwnLock(bot, "end");
  const check = checkOf(bot, lock);
  const before = readWatermark(bot);
  const degraded = closing.degraded || check.degraded || before.fault !== undefined;
  if (!degraded) refuseBadPin(bot, check.at, before.time);
  const pinned = degraded ? before.time : check.readUpTo;
  const watermark = pinned === null ? null : stamp(pinned);

  const { output, failed } = await runEndScripts(bot, watermark);
  if (lock.progress) {
    await noteEnd(bot, lock.progress.serial);
    await closeShown(bot, lock.progress.serial);
  }
  if (!degraded) writeWatermark(bot, pinned);
  const { records, summary } = closing;
  const promised = await promiseWake(bot);
  const due = promised.dueAt === undefined ? undefined : stamp(promised.dueAt);
  const line: FinishLine = { at: stamp(bot.now()), outcome: "finished", records, watermark, degraded, summary, due };
  const removeLogLine = appendCycle(bot, line);

  const error = await commitLogs(bot, "cycle finished");
  if (error) {
    const failure = { input: COMMIT, error };
    failed.push(failure);
    removeLogLine();
    appendCycle(bot, { ...line, failed: [failure] });
  } else await recordRecovery(bot);
  const pushed = await push(bot, hold);
  await leaveCycle(bot, promised);
  return { result: "ended", line, output, failed, pushed, next: promised.next };
}

function checkOf(bot: Bot, lock: Lock): { at: number; readUpTo: number | null; degraded: boolean } {
  if (lock.progress?.checkedAt) {
    const { checkedAt, readUpTo = checkedAt, degraded = false } = lock.progress;
    return { at: checkedAt, readUpTo, degraded };
  }
  // A cycle that another tool began left only its log line.
  const logged = lock.progress ? undefined : findRecord(bot, () => true, lock.started);
  if (logged && logged.outcome !== "finished")
    return { at: logged.at, readUpTo: logged.at, degraded: logged.outcome === "degraded" };
  throw new Fault(
    "refused",
    `No check has run since the lock was taken. Begin again: ${commandLine(bot, "cycle begin")}`,
  );
}

function refuseBadPin(bot: Bot, checkAt: number, watermark: number | null): void {
  const advice = "Check the host's clock, or close with --degraded to leave the watermark alone.";
  if (checkAt > bot.now()) {
    throw new Fault("refused", `This cycle's check is dated in the future (${stamp(checkAt)}). ${advice}`);
  }
  if (watermark !== null && watermark > checkAt) {
    throw new Fault(
      "refused",
      `The watermark would move backwards, from ${stamp(watermark)} to ${stamp(checkAt)}. ${advice}`,
    );
  }
}

async function runEndScripts(bot: Bot, watermark: string | null): Promise<Pick<Ended, "output" | "failed">> {
  const away = whyNoScriptRuns(bot);
  if (away) return { output: [], failed: [{ input: HOME_INPUT, error: away }] };
  const output: string[] = [];
  const failed: Failure[] = [];
  for (const script of scriptsAt(bot.root, "cycle.end")) {
    const { ok, stdout, error } = await runScript(bot, script, { env: { OPSBOT_WATERMARK: watermark ?? "" } });
    if (stdout.trim()) output.push(printable(stdout).trimEnd());
    if (!ok) failed.push({ input: `cycle.d/end/${script.name}`, error });
  }
  return { output, failed };
}
