import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { armDeadline } from "../../infra/running/deadline.ts";
import { startTransient } from "../../infra/running/transient.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { clockOf } from "../../state/clock.ts";
import { requestRun } from "../../state/flags.ts";
import { withFileLock } from "../../system/files/file-lock.ts";
import { findRepo } from "../../system/git/repo.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { type Facts } from "../facts.ts";
import { checkHold, nextCheckAt } from "../next-check.ts";
import { storedFacts } from "../observe.ts";
import { type NudgeResult, nudge } from "./act.ts";
import { decideNudge, isWakeBlocked } from "./decide.ts";
import { announceOccurrences } from "./schedule.ts";

/** After this a waiter hands over to a new one, so that its unit can have a time limit. */
const WAIT_LIMIT = 10 * MINUTE;

/** A run of the nudge's unit, which then arranges its own next run. */
export async function nudgeAsUnit(bot: Bot): Promise<{ nudged: NudgeResult; warnings: string[] }> {
  const occurrenceAt = await announceOccurrences(bot);
  const nudged = await nudge(bot);
  const facts = storedFacts(bot);
  const now = bot.now();
  const nextAt = nudged.outcome === "held" ? nudged.next : nextRunAt(facts, now);
  const needsWaiter = isWakeBlocked(facts, now) && (await withFileLock(waiterLock(bot), () => true));
  const errors = [
    needsWaiter && startTransient(bot, "wake", ["await-wake"], WAIT_LIMIT + 3 * MINUTE),
    armDeadline(bot, "nudge", occurrenceAt === undefined ? nextAt : Math.min(occurrenceAt, nextAt ?? Infinity)),
    // This unit runs after each cycle and pause, and at its timer, so it also replaces a check's timer that was lost.
    clockOf(bot) === "systemd" && !checkHold(bot) && armDeadline(bot, "check", nextCheckAt(bot)),
    clockOf(bot) === "agent" && armDeadline(bot, "check", undefined),
  ];
  return { nudged, warnings: errors.filter((error) => typeof error === "string") };
}

function nextRunAt(facts: Facts, now: number): number | undefined {
  const decision = decideNudge(facts, now);
  return decision.action === "hold" ? decision.nextAt : now + facts.settings.liveness.grace_minutes * MINUTE;
}

/** Stays resident while a wake waits, which costs far less than starting Node every few seconds. */
export async function awaitWake(bot: Bot): Promise<NudgeResult | undefined> {
  let last: NudgeResult | undefined;
  const watch = async () => {
    for (const started = performance.now(); performance.now() - started < WAIT_LIMIT; await sleep(SECOND)) {
      // While this waiter lives no other starts, so it must follow the settings as they are committed.
      const current = await openBotOrLastGood(findRepo(bot.root, bot));
      if (!isWakeBlocked(storedFacts(current), bot.now())) break;
      last = await nudge(current);
    }
    return true;
  };
  // A wake that arrived as this one left found the lock taken, and started no waiter of its own.
  if (await withFileLock(waiterLock(bot), watch, SECOND)) requestRun(bot, "nudge");
  return last;
}

function waiterLock(bot: Bot): string {
  return join(bot.stateDir, "wake.waiting");
}
