import { alerts, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { withState } from "../state/store/state-file.ts";
import { offerNow } from "./offer.ts";
import { type Attempt, hasReachedAnyone } from "./outbox.ts";
import { queueEscalation } from "./queue.ts";

export interface Escalated {
  /** `waiting` is stored and will be retried. `repeat` is a key that was already used in the last hour. */
  outcome: "told" | "waiting" | "repeat";
  incident?: string;
  attempts: Attempt[];
}

/** Sends the operator a message from the bot or a monitor, by the path that alerts take. */
export async function escalate(bot: Bot, words: string, key?: string): Promise<Escalated> {
  const queued = await withState(bot, () => queueEscalation(bot, words, key));
  return queued ? await sendQueued(bot, queued) : { outcome: "repeat", attempts: [] };
}

/** Offers a message that was just queued, and leaves what remains to the watchdog. */
export async function sendQueued(bot: Bot, queued: Message): Promise<Escalated> {
  const { incident, text } = queued;
  const attempts = await offerNow(bot, queued);
  const waiting = alerts.read(bot).outbox;
  // By its text, since an identical message may have taken its place.
  const left = waiting.find((message) => message.text === text);
  if (waiting.length > 0) requestRun(bot, "watchdog");
  const told = !left || hasReachedAnyone(left) || attempts.some(({ failure }) => !failure);
  return { outcome: told ? "told" : "waiting", incident, attempts };
}
