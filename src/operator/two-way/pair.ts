import type { Bot } from "../../state/bot/open.ts";
import { appendLines } from "../../system/files/files.ts";
import { pollUntil } from "../../system/poll.ts";
import { readSecrets, secretsPath } from "../../system/secrets.ts";
import { type Sender, sendersOf, withChallenge } from "../chat/challenge.ts";

interface Pairing {
  channel: string;
  limit: number;
  /** Shows the person at this terminal what to send. It is shown nowhere else. */
  show: (text: string) => void;
  /** Feeds the door from the channel until `signal` aborts, unless the monitor is doing that. */
  listen: (signal: AbortSignal) => Promise<void>;
}

/** The first who sends a fresh code, or undefined if nobody does in time. */
export function pair(bot: Bot, { channel, limit, show, listen }: Pairing): Promise<Sender | undefined> {
  return withChallenge(bot, { purpose: "pair", channels: [channel], limit }, async (text) => {
    const over = new AbortController();
    const end = () => over.abort();
    const listening = listen(over.signal).finally(end);
    show(text);
    const first = () => sendersOf(bot, text)[0];
    const heard = pollUntil(first, (sender) => sender !== undefined || over.signal.aborted, limit).finally(end);
    return (await Promise.all([heard, listening]))[0];
  });
}

/** Telegram's app does not show a chat's id, so alerts go where the code came from. Gives the names that it set. */
export function keepTelegramChat(bot: Bot, { channel, conversation, thread }: Sender): string[] {
  const { name } = bot.settings;
  if (channel !== "telegram" || readSecrets(name).values.TELEGRAM_CHAT_ID) return [];
  const learned = Object.entries({ TELEGRAM_CHAT_ID: conversation, TELEGRAM_THREAD_ID: thread });
  const ids = learned.filter(([, id]) => /^-?\d+$/.test(id ?? ""));
  appendLines(
    secretsPath(name),
    ids.map((pair) => pair.join("=")),
  );
  return ids.map(([variable]) => variable);
}
