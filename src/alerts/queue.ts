import { hostname } from "node:os";
import { alerts, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { printable } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { incidentId } from "./incidents.ts";
import { headline } from "./messages.ts";
import { enqueueFolded } from "./outbox.ts";

/** Puts a message in the outbox, unless its key was used in the last hour. Call it inside `withState`. */
export function queueEscalation(bot: Bot, words: string, key?: string): Message | undefined {
  const now = bot.now();
  const before = alerts.read(bot);
  const keys = before.keys.filter(({ at }) => Math.abs(now - at) < HOUR);
  if (keys.some((each) => each.key === key)) return undefined;
  if (key !== undefined) keys.push({ key, at: now });
  const from = { settings: bot.settings, host: hostname() };
  const text = headline(from, withoutSecrets(bot, printable(words).trim()));
  const incident = incidentId(from, before, now);
  const after = enqueueFolded({ ...before, keys }, { event: "alert", incident, cause: "escalate", text, at: now });
  alerts.write(bot, after);
  return after.outbox.at(-1);
}
