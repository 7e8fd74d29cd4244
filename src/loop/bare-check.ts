import { prepareRecord } from "../ledger/branch/restore.ts";
import type { Bot } from "../state/bot/open.ts";
import { clockOf } from "../state/clock.ts";
import { caller, describeLock, isOpenTo, judgeLock, readLock } from "../state/lock.ts";
import { MINUTE } from "../system/time.ts";
import { runCheck, summarize } from "./check.ts";
import { type CheckResult, checkResult } from "./check-result.ts";
import { type Wait, withCommandLock, withHeartbeatLock } from "./command-lock.ts";
import { readInputs } from "./items/intake.ts";

/** A check on its own, or a further one inside the caller's cycle. It opens items, but never repeats them. */
export function bareCheck(bot: Bot, commit: boolean): Promise<CheckResult | Wait> {
  const check = () => checkUnderLock(bot, commit);
  return clockOf(bot) === "systemd" ? withHeartbeatLock(bot, check, MINUTE) : check();
}

function checkUnderLock(bot: Bot, commit: boolean): Promise<CheckResult | Wait> {
  return withCommandLock(bot, async (): Promise<CheckResult | Wait> => {
    const judged = judgeLock(readLock(bot), bot.settings, bot.now());
    const own = judged.state !== "free" && isOpenTo(judged.lock, caller());
    const who = judged.state === "held" && !own ? describeLock(judged.lock) : await prepareRecord(bot);
    if (who) return { result: "wait", who };
    const cycle = own && !judged.lock.beginCommand ? judged.lock.progress : undefined;
    // A lock that a dead agent left makes nobody the agent.
    const by = own && judged.state === "held" ? "agent" : "hand";
    const checked = await runCheck(bot, {
      by,
      read: readInputs,
      holdsWatermark: cycle?.degraded,
      commit,
    });
    return checkResult(bot, checked, cycle);
  });
}

/** Shows what is new, and records nothing. */
export async function peek(bot: Bot): Promise<CheckResult> {
  const checked = summarize(await readInputs(bot, { OPSBOT_PEEK: "1" }), { holdsWatermark: true });
  return { result: "checked", bot, checked, inCycle: false, confirm: async () => {} };
}
