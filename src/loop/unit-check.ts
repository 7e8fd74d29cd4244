import { armDeadline } from "../infra/running/deadline.ts";
import { stateBranch } from "../ledger/branch/live.ts";
import { prepareRecord } from "../ledger/branch/restore.ts";
import { type CheckLine, findRecord, isUncommitted, type LoggedCycle } from "../ledger/cycle-log/records.ts";
import { type PushHold, pushHourly, readPushRecord } from "../ledger/push.ts";
import { checkHold, nextDelay } from "../liveness/next-check.ts";
import { type NudgeResult, nudge } from "../liveness/nudge/act.ts";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { checkRequest, clockOf } from "../state/clock.ts";
import { requestRun } from "../state/flags.ts";
import { readItems } from "../state/items.ts";
import { readLock } from "../state/lock.ts";
import { oneLine } from "../system/text.ts";
import { HOUR, MINUTE, parseTime, SECOND } from "../system/time.ts";
import { type Prepared, runBeginScripts } from "./begin-scripts.ts";
import { type Checked, runCheck } from "./check.ts";
import { scriptPatience, type Wait, withCommandLock, withHeartbeatLock } from "./command-lock.ts";
import { abortedIntake, type Intake, startIntake } from "./items/intake.ts";

interface Held {
  result: "held";
  reason: "paused" | "locked" | "git" | "busy";
  detail: string;
}

/** `nudged` is missing when there is no work. */
export type UnitCheck = Held | { result: "checked"; line: CheckLine; nudged?: NudgeResult };

/** A run of the check's unit, which then arranges its own next run. */
export async function checkAsUnit(bot: Bot, hold?: PushHold): Promise<{ done?: UnitCheck; warnings: string[] }> {
  if (clockOf(bot) === "agent") {
    // The agent was told to schedule nothing, so only a nudge gets its own clock going.
    requestRun(bot, "nudge");
    return { warnings: [] };
  }
  const done = await checkAndPrompt(bot, scriptPatience(bot));
  const due = done.result === "checked" ? parseTime(done.line.due ?? "") : undefined;
  const error = !checkHold(bot) && armDeadline(bot, "check", due ?? bot.now() + nextDelay(bot).seconds * SECOND);
  // The cycle for new items pushes, and its begin must not wait for this one.
  if (done.result === "checked" && done.line.new === 0) await pushIfDue(bot, hold);
  return { done, warnings: error ? [error] : [] };
}

/** `nudge --now` on systemd's clock. A check that must wait is kept. */
export async function checkNow(bot: Bot, reason: string): Promise<UnitCheck> {
  checkRequest.write(bot, { reason: oneLine(withoutSecrets(bot, reason)) });
  const done = await checkAndPrompt(bot);
  // A check that is running may already be past the input in question. Its own scripts would ask again without end.
  const isOwnScript = ["heartbeat", "cycle.begin"].includes(process.env.OPSBOT_HOOK ?? "");
  if (done.result === "held" && done.reason === "busy" && !isOwnScript) requestRun(bot, "check");
  return done;
}

async function checkAndPrompt(bot: Bot, patience = 0): Promise<UnitCheck> {
  const previous = findRecord(bot, ({ by }) => by === "unit", bot.now() - 2 * HOUR);
  const checked = await withHeartbeatLock(bot, () => checkInputs(bot, previous), patience);
  if ("result" in checked) {
    return checked.result === "wait" ? { result: "held", reason: "busy", detail: checked.who } : checked;
  }
  const { line } = checked;
  const hasWork = readItems(bot).some(({ parked }) => !parked);
  const nudged = hasWork ? await nudge(bot) : undefined;
  if (line.new > 0) requestRun(bot, "nudge", "watchdog");
  else if (line.failed.length > 0 || wasTrouble(bot, previous)) requestRun(bot, "watchdog");
  return { result: "checked", line, nudged };
}

/** The command lock is free while the heartbeats run, so that a cycle for an emitted item need not wait for them. */
async function checkInputs(bot: Bot, previous?: LoggedCycle): Promise<Checked | Wait | Held> {
  const prepare = async (): Promise<Exclude<Prepared, Wait> | Held> => {
    const held = checkHold(bot);
    if (held) return { result: "held", ...held };
    const who = await prepareRecord(bot);
    const prepared = who ? ({ result: "wait", who } as const) : await runBeginScripts(bot);
    return prepared.result === "wait" ? { result: "held", reason: "git", detail: prepared.who } : prepared;
  };
  const prepared = await withCommandLock(bot, prepare, 10 * SECOND);
  if (prepared.result === "wait" || prepared.result === "held") return prepared;

  const request = checkRequest.read(bot);
  if (request) checkRequest.write(bot, null);
  const read =
    prepared.result === "failed" ? () => abortedIntake(bot, prepared.failure) : await startIntake(prepared.bot);
  return withCommandLock(bot, () => record(prepared.bot, read, request?.reason, previous), scriptPatience(bot));
}

function record(bot: Bot, read: () => Intake | Promise<Intake>, reason?: string, previous?: LoggedCycle) {
  return runCheck(bot, {
    by: "unit",
    read,
    reason,
    // An open cycle will pin an earlier time, and after a restore the heartbeats must still report the open items.
    holdsWatermark: readLock(bot) !== undefined || readItems(bot).some(({ parked }) => !parked),
    commit: checkHold(bot)?.reason === "locked" || foldsQuietCheck(bot, previous) ? "if-new" : true,
  });
}

/** Checks that are seconds apart would fill the user's branch with commits. A state branch folds them by itself. */
function foldsQuietCheck(bot: Bot, previous?: LoggedCycle): boolean {
  // A check that tried no commit would look like the end of a commit's failure.
  if (!previous || isUncommitted(previous) || stateBranch(bot)) return false;
  return bot.now() - previous.at < MINUTE && Math.floor(previous.at / HOUR) === Math.floor(bot.now() / HOUR);
}

async function pushIfDue(bot: Bot, hold?: PushHold): Promise<void> {
  const before = readPushRecord(bot);
  if (Math.abs(bot.now() - before.tried) < HOUR) return;
  await withCommandLock(bot, () => pushHourly(bot, hold));
  if (before.failing || readPushRecord(bot).failing) requestRun(bot, "watchdog");
}

/** Whether the watchdog may have an incident that this check ends. */
function wasTrouble(bot: Bot, previous?: LoggedCycle): boolean {
  const lateAt = (previous?.due ?? -Infinity) + bot.settings.liveness.grace_minutes * MINUTE;
  return !previous || previous.failed.length > 0 || bot.now() >= lateAt;
}
