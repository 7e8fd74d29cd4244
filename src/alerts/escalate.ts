import { hostname } from "node:os";
import { alerts } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { requestRun } from "../state/flags.ts";
import { printable } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { incidentId } from "./incidents.ts";
import { headline } from "./messages.ts";
import { offerNow } from "./offer.ts";
import { type Attempt, enqueueFolded, hasReachedAnyone } from "./outbox.ts";

export interface Escalated {
  /** `waiting` is stored and will be retried. `repeat` is a key that was already used in the last hour. */
  outcome: "told" | "waiting" | "repeat";
  incident?: string;
  attempts: Attempt[];
}

/** Sends the operator a message from the bot or a monitor, by the path that alerts take. */
export async function escalate(bot: Bot, words: string, key?: string): Promise<Escalated> {
  const now = bot.now();
  const from = { settings: bot.settings, host: hostname() };
  const text = headline(from, withoutSecrets(bot, printable(words).trim()));
  let incident: string | undefined;
  const { outbox } = await alerts.update(bot, (before) => {
    const keys = before.keys.filter(({ at }) => Math.abs(now - at) < HOUR);
    if (keys.some((each) => each.key === key)) return before;
    incident = incidentId(from, before, now);
    if (key !== undefined) keys.push({ key, at: now });
    return enqueueFolded({ ...before, keys }, { event: "alert", incident, cause: "escalate", text, at: now });
  });
  const queued = outbox.find((message) => message.incident === incident);
  if (!queued) return { outcome: "repeat", attempts: [] };

  const attempts = await offerNow(bot, queued);
  const waiting = alerts.read(bot).outbox;
  // By its text, since an identical message may have taken its place.
  const left = waiting.find((message) => message.text === text);
  if (waiting.length > 0) requestRun(bot, "watchdog");
  const told = !left || hasReachedAnyone(left) || attempts.some(({ failure }) => !failure);
  return { outcome: told ? "told" : "waiting", incident, attempts };
}
