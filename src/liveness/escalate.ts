import { hostname } from "node:os";
import { alerts } from "../state/alerts.ts";
import type { Bot } from "../state/bot.ts";
import { poke } from "../state/flags.ts";
import { readSecrets, redact } from "../system/secrets.ts";
import { printable } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { deliverAll } from "./deliver.ts";
import { incidentId } from "./incidents.ts";
import { headline } from "./messages.ts";
import { type Attempt, enqueue, hasReachedAnyone } from "./outbox.ts";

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
  const text = headline(from, redact(printable(words).trim(), readSecrets(bot.settings.name)));
  let incident: string | undefined;
  await alerts.update(bot, (before) => {
    const keys = before.keys.filter(({ at }) => Math.abs(now - at) < HOUR);
    if (keys.some((each) => each.key === key)) return before;
    incident = incidentId(from, before, now);
    if (key !== undefined) keys.push({ key, at: now });
    return enqueue({ ...before, keys }, { event: "alert", incident, cause: "escalate", text, at: now });
  });
  if (!incident) return { outcome: "repeat", attempts: [] };

  const attempts = (await deliverAll(bot)).filter(({ message }) => message.incident === incident);
  const left = alerts.read(bot).outbox.find((message) => message.incident === incident);
  if (left) poke(bot, "watchdog");
  return { outcome: !left || hasReachedAnyone(left) ? "told" : "waiting", incident, attempts };
}
