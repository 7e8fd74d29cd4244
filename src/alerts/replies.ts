import { type Address, alerts, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { withState } from "../state/store/state-file.ts";
import { printable } from "../system/text.ts";
import { split } from "./channels/fit.ts";
import { fitsInChat } from "./channels/services.ts";
import { type Escalated, sendQueued } from "./escalate.ts";
import { incidentId } from "./incidents.ts";
import { channelsOf } from "./kept-channels.ts";
import { enqueue } from "./outbox.ts";

/** A longer reply is cut, since services limit how many messages they take. */
export const MOST_PARTS = 5;

/** Answers in a conversation, through the outbox. It waits for the channel's first try. */
export async function sendReply(bot: Bot, to: Address, text: string): Promise<Escalated> {
  return await sendQueued(bot, await withState(bot, () => queueReply(bot, to, text)));
}

/**
 * Puts a reply in the outbox, and gives its last part. Call it inside `withState`. It is for the script named after the
 * channel, such as `10-slack`, or for all if there is none.
 */
export function queueReply(bot: Bot, to: Address, words: string): Message {
  const script = channelsOf(bot).find(({ name }) => `-${name}`.endsWith(`-${to.channel}`))?.name;
  const [before, at] = [alerts.read(bot), bot.now()];
  const common = { event: "reply", incident: incidentId(bot, before, at), cause: "reply", at, to, script } as const;
  const after = replyParts(bot, words).reduce((sofar, text) => enqueue(sofar, { ...common, text }), before);
  alerts.write(bot, after);
  return after.outbox.at(-1) as Message;
}

/**
 * Each part begins with the bot's mark, so none is a command, even to a channel that reads its own messages back. Parts
 * are numbered, since a retry can change their order.
 */
export function replyParts(bot: Bot, words: string, most = MOST_PARTS): string[] {
  const { mark } = bot.settings;
  const text = withoutSecrets(bot, printable(words).trim());
  const numbered = (part: string, place: number, total: number) => `${mark} (${place}/${total})\n${part}`;
  if (fitsInChat(`${mark} ${text}`)) return [`${mark} ${text}`];
  const parts = split(text, (part) => fitsInChat(numbered(part, most, most)), most);
  return parts.map((part, index) => numbered(part, index + 1, parts.length));
}
