import type { Bot } from "../state/bot/open.ts";
import { caller, describeLock, isOpenTo, judgeLock, readLock } from "../state/lock.ts";
import { otherWriter } from "../system/git/checkout.ts";
import { runCheck, summarize } from "./check.ts";
import { gather } from "./items/intake.ts";
import { type Showing, showing } from "./showing.ts";
import { inTurn, type Wait } from "./turn.ts";

/** A check on its own, or a further one inside the caller's cycle. It opens items, but never repeats them. */
export function bareCheck(bot: Bot, commit: boolean): Promise<Showing | Wait> {
  return inTurn(bot, async (): Promise<Showing | Wait> => {
    const judged = judgeLock(readLock(bot), bot.settings, bot.now());
    const own = judged.state !== "free" && isOpenTo(judged.lock, caller());
    const who = judged.state === "held" && !own ? describeLock(judged.lock) : otherWriter(bot);
    if (who) return { result: "wait", who };
    const cycle = own && !judged.lock.beginner ? judged.lock.progress : undefined;
    // A lock that a dead agent left makes nobody the agent.
    const by = own && judged.state === "held" ? "agent" : "hand";
    const checked = await runCheck(bot, { by, read: gather, cycle: cycle?.degraded ? "degraded" : undefined, commit });
    return showing(bot, checked, cycle);
  });
}

/** Shows what is new, and records nothing. */
export async function peek(bot: Bot): Promise<Showing> {
  const checked = summarize(await gather(bot, { OPSBOT_PEEK: "1" }), { cycle: "degraded" });
  return { result: "checked", bot, checked, inCycle: false, confirm: async () => {} };
}
