import { loopMessage } from "../../clients/loop-message.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { requestRun } from "../../state/flags.ts";
import { progress } from "../../state/progress.ts";
import { loopSession } from "../../state/sessions.ts";
import { messageOf } from "../../system/fault.ts";
import { pollUntil } from "../../system/poll.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { loopInbox } from "../agent-inbox.ts";
import type { Facts } from "../facts.ts";
import { lostMessage } from "./records.ts";

/** Codex reads its queue every 10 seconds. */
const ARRIVAL_LIMIT = 30 * SECOND;

export type Delivery = { outcome: "delivered" } | { outcome: "unsent" | "lost"; why: string };

/** Checks the inbox once more, sends the loop prompt to it, and waits for a hook or a cycle to show that it arrived. */
export async function sendLoopMessage(bot: Bot, facts: Facts, limit = ARRIVAL_LIMIT): Promise<Delivery> {
  const inbox = await loopInbox(bot, facts.agent);
  if (inbox.state === "closed") return { outcome: "unsent", why: inbox.why };
  const before = loopSession(bot);
  const hasArrived = () => {
    const now = loopSession(bot);
    const hasNewTurn = now?.turn?.at !== before?.turn?.at && !now?.exited && now?.attended === before?.attended;
    return hasNewTurn || progress.read(bot).serial !== facts.cycles;
  };
  const lose = (why: string, retryAt?: number): Delivery => {
    lostMessage.write(bot, { process: before?.process, turnAt: before?.turn?.at, why, retryAt });
    requestRun(bot, "watchdog");
    return { outcome: "lost", why };
  };
  try {
    await inbox.send(loopMessage(bot.settings.loop.prompt, bot.now()));
  } catch (error) {
    const retryAt = bot.now() + bot.settings.liveness.wake_cooldown_minutes * MINUTE;
    return lose(`the last message could not be sent (${withoutSecrets(bot, messageOf(error))})`, retryAt);
  }
  return (await pollUntil(hasArrived, Boolean, limit))
    ? { outcome: "delivered" }
    : lose("the last message began no turn");
}
