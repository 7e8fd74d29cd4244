import { catchUp } from "../agent/hooks/session.ts";
import { stateBranch } from "../ledger/branch/live.ts";
import { findOtherHost } from "../ledger/branch/remote.ts";
import { prepareRecord } from "../ledger/branch/restore.ts";
import { type Failure } from "../ledger/cycle-log/records.ts";
import { type Pushed, type PushHold, pushHourly } from "../ledger/push.ts";
import { recordStop } from "../ledger/stops.ts";
import { readWatermark } from "../ledger/watermark.ts";
import { allowedScripts } from "../scripts/away.ts";
import { runScript } from "../scripts/run.ts";
import type { Delay } from "../settings/cadence.ts";
import { type Bot, openBotOrLastGood } from "../state/bot/open.ts";
import { noticeTimeJump } from "../state/host.ts";
import { parkExhausted } from "../state/items.ts";
import {
  caller,
  describeLock,
  isHeldBy,
  judgeLock,
  type Lock,
  type LockState,
  readLock,
  releaseLock,
  takeLock,
} from "../state/lock.ts";
import { describePause, latestPause, pauseEndsAt } from "../state/pause.ts";
import { claimLoop } from "../state/sessions.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { wholeSeconds } from "../system/time.ts";
import { type Checked, runCheck } from "./check.ts";
import { type CheckResult, checkResult } from "./check-result.ts";
import { type Wait, withCommandLock } from "./command-lock.ts";
import { type Intake, readInputs } from "./items/intake.ts";
import { leaveCycle, recordRecovery } from "./next.ts";

export type Begun = Wait | CheckResult | { result: "quiet"; checked: Checked; pushed: Pushed; next: Delay };

export function beginCycle(bot: Bot, hold?: PushHold): Promise<Begun> {
  return withCommandLock(bot, async (): Promise<Begun> => {
    const pause = latestPause.read(bot);
    if (pause && bot.now() < pauseEndsAt(pause)) return { result: "wait", who: describePause(pause, bot.settings) };
    await catchUp(bot);
    const lock = lockForBegin(bot);
    if (lock.state === "held") return { result: "wait", who: whoHolds(bot, lock.lock) };
    const obstacle = await prepareRecord(bot);
    if (obstacle) return { result: "wait", who: obstacle };

    // A boot is recorded before the cycle. Noticed after it, it would cause a needless nudge.
    noticeTimeJump(bot);
    await recordStop(bot, { seenBy: "cycle begin", judged: lock });
    const cycle = takeLock(bot, caller());
    await claimLoop(bot, caller().session, cycle.agent, cycle.serial);
    const prepared = await runBeginScripts(bot);
    if (prepared.failure) {
      const read = async () => abortedIntake(bot, prepared.failure);
      return checkResult(bot, await runCheck(bot, { by: "agent", read, commit: true }), cycle);
    }

    const unready = stateBranch(prepared.bot) !== stateBranch(bot) && (await prepareRecord(prepared.bot));
    if (unready) return giveUp(bot, unready);

    const open = await parkExhausted(bot);
    const checked = await runCheck(prepared.bot, { by: "agent", read: readInputs, open, cycle: "whole", commit: true });
    const otherHost = checked.items.length > 0 && (await findOtherHost(prepared.bot));
    if (otherHost) return giveUp(bot, otherHost);
    if (!checked.promised) return checkResult(prepared.bot, checked, cycle);
    await recordRecovery(bot);
    const pushed = await pushHourly(bot, hold);
    await leaveCycle(bot, checked.promised);
    return { result: "quiet", checked, pushed, next: checked.promised.next };
  });
}

function giveUp(bot: Bot, who: string): Wait {
  releaseLock(bot);
  return { result: "wait", who };
}

/** A session that begins a cycle has abandoned its last one, unless its hooks show that cycle's turn still running. */
function lockForBegin(bot: Bot): LockState {
  const judged = judgeLock(readLock(bot), bot.settings, bot.now());
  if (judged.state !== "held" || !isHeldBy(judged.lock, caller())) return judged;
  if (judged.lock.beginCommand === "alive" || judged.lock.work?.state === "live") return judged;
  return { state: "abandoned", lock: judged.lock, kind: "failed-turn", why: "its session began another" };
}

function whoHolds(bot: Bot, lock: Lock): string {
  if (!isHeldBy(lock, caller()) || lock.beginCommand) return describeLock(lock);
  return `${describeLock(lock)} is yours and still open; finish it, then run ${commandLine(bot, "cycle end --records N")}`;
}

/** Runs the begin scripts, up to the first that fails. */
async function runBeginScripts(bot: Bot): Promise<{ bot: Bot; failure?: undefined } | { failure: Failure }> {
  const scripts = allowedScripts(bot, "cycle.begin");
  for (const script of scripts) {
    const { ok, error } = await runScript(bot, script, { env: { OPSBOT_HOME_BRANCH: bot.home ?? "" } });
    if (!ok) return { failure: { input: `cycle.d/begin/${script.name}`, error } };
  }
  // One of them may have pulled new settings.
  return { bot: scripts.length > 0 ? await openBotOrLastGood(bot) : bot };
}

function abortedIntake(bot: Bot, failure: Failure): Intake {
  const at = wholeSeconds(bot.now());
  return { at, watermark: readWatermark(bot).time, inputs: {}, failed: [failure], fresh: [], keys: [], deposits: [] };
}
