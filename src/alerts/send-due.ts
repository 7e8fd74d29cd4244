import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { deliverThrough } from "./deliver.ts";
import { channelsOf } from "./kept-channels.ts";
import type { Attempt } from "./outbox.ts";

/** Offers one escalation script the messages that are due, as its sender unit does. */
export async function sendDue(bot: Bot, name: string): Promise<Attempt[]> {
  const script = channelsOf(bot).find((each) => each.name === name);
  const attempts = script && (await deliverThrough(bot, script, "due"));
  // The watchdog arms the retry, and sends what was queued while this ran.
  if (attempts) requestRun(bot, "watchdog");
  return attempts ?? [];
}
