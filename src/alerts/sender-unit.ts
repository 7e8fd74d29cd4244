import { SPARE_CHILDREN, startTransient } from "../infra/transient.ts";
import type { Bot } from "../state/bot/open.ts";
import { MINUTE, SECOND } from "../system/time.ts";

/** Has a script send what is due from a unit of its own. Gives the error. */
export function startSenderUnit(bot: Bot, script: string): string | undefined {
  const limit = bot.settings.scripts.timeout_seconds * SECOND + 2 * MINUTE;
  return startTransient(bot, "send", ["send", "--", script], limit, [SPARE_CHILDREN]);
}
