import { catchUp } from "../agent/hooks/session.ts";
import { noteBegin } from "../agent/usage/cycles.ts";
import { findOtherHost } from "../ledger/branch/remote.ts";
import { prepareRecord } from "../ledger/branch/restore.ts";
import { type Pushed, type PushHold, pushHourly } from "../ledger/push.ts";
import { recordStop } from "../ledger/stops.ts";
import type { Bot } from "../state/bot/open.ts";
import { type Clock, clockOf } from "../state/clock.ts";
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
import { MINUTE } from "../system/time.ts";
import { type Prepared, runBeginScripts } from "./begin-scripts.ts";
import { type Checked, runCheck } from "./check.ts";
import { type CheckResult, checkResult } from "./check-result.ts";
import { type Wait, withCommandLock } from "./command-lock.ts";
import { abortedIntake, readInboxOnly, readInputs } from "./items/intake.ts";
import { leaveCycle, type Next, recordRecovery } from "./next.ts";

export type Begun = Wait | CheckResult | { result: "quiet"; checked: Checked; pushed: Pushed; next: Next };

export function beginCycle(bot: Bot, hold?: PushHold): Promise<Begun> {
  const clock = clockOf(bot);
  // The check's unit may be in a begin script or a push, and an agent that is told to wait would not come back.
  return withCommandLock(bot, () => begin(bot, clock, hold), clock === "systemd" ? MINUTE : 0);
}

async function begin(bot: Bot, clock: Clock, hold?: PushHold): Promise<Begun> {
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
  await noteBegin(bot, cycle.serial);
  const prepared: Prepared = clock === "systemd" ? { result: "ready", bot } : await runBeginScripts(bot);
  if (prepared.result === "wait") return giveUp(bot, prepared.who);
  if (prepared.result === "failed") {
    const read = () => abortedIntake(bot, prepared.failure);
    return checkResult(bot, await runCheck(bot, { by: "agent", read, commit: true }), cycle);
  }

  const open = await parkExhausted(bot);
  const read = clock === "systemd" ? readInboxOnly : readInputs;
  const checked = await runCheck(prepared.bot, { by: "agent", read, open, closes: true, commit: true });
  const otherHost = checked.items.length > 0 && (await findOtherHost(prepared.bot));
  if (otherHost) return giveUp(bot, otherHost);
  if (!checked.promised) return checkResult(prepared.bot, checked, cycle);
  await recordRecovery(bot);
  const pushed = await pushHourly(bot, hold);
  await leaveCycle(bot, checked.promised);
  return { result: "quiet", checked, pushed, next: checked.promised.next };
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
