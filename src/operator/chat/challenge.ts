// Pairing and the drill each wait for a person to send a code. The door notes who did, whichever process it runs in.
import { randomInt } from "node:crypto";
import * as z from "zod/mini";
import type { Bot } from "../../state/bot/open.ts";
import { stateFile } from "../../state/store/state-file.ts";

const sender = z.object({
  channel: z.string(),
  from: z.string(),
  conversation: z.optional(z.string()),
  thread: z.optional(z.string()),
});

const challenge = z.object({
  /** The whole message that is awaited, such as `pair 48210937`. */
  text: z.string(),
  channels: z.array(z.string()),
  until: z.number(),
  /** Who has sent it, first to last. */
  senders: z.array(sender),
});

export type Sender = z.output<typeof sender>;
export type Challenge = z.output<typeof challenge>;
type Purpose = "pair" | "drill";

const challenges = stateFile("challenges.json", z.array(challenge), []);

const SHAPE = /^\/?(pair|drill)(?:@\w+)?\s+(\d{8})$/;

/** Awaits a fresh code on these channels, for as long as `job` runs and at most for `limit`. */
export async function withChallenge<T>(
  bot: Bot,
  { purpose, channels, limit }: { purpose: Purpose; channels: string[]; limit: number },
  job: (text: string) => Promise<T>,
): Promise<T> {
  const text = `${purpose} ${randomInt(10_000_000, 100_000_000)}`;
  await challenges.update(bot, () => [...awaited(bot), { text, channels, until: bot.now() + limit, senders: [] }]);
  try {
    return await job(text);
  } finally {
    await challenges.update(bot, (all) => all.filter((each) => each.text !== text));
  }
}

export function sendersOf(bot: Bot, text: string): Sender[] {
  return challenges.read(bot).find((each) => each.text === text)?.senders ?? [];
}

export function awaitedDrill(bot: Bot): Challenge | undefined {
  return awaited(bot).findLast(({ text }) => text.startsWith("drill"));
}

/** Notes the sender of an awaited code. `unknown` is a code that is not awaited, and undefined is any other message. */
export async function noteCode(bot: Bot, message: Sender & { text: string }): Promise<Purpose | "unknown" | undefined> {
  const [, word, code] = SHAPE.exec(message.text.trim().toLowerCase()) ?? [];
  if (!word) return undefined;
  const { channel, from, conversation, thread } = message;
  const isIt = ({ text, channels }: Challenge) => text === `${word} ${code}` && channels.includes(channel);
  if (!awaited(bot).some(isIt)) return "unknown";
  const isNew = ({ senders }: Challenge) => !senders.some((each) => each.channel === channel && each.from === from);
  await challenges.update(bot, (all) =>
    all.map((each) =>
      isIt(each) && isNew(each)
        ? { ...each, senders: [...each.senders, { channel, from, conversation, thread }] }
        : each,
    ),
  );
  return word === "pair" ? "pair" : "drill";
}

function awaited(bot: Bot): Challenge[] {
  return challenges.read(bot).filter(({ until }) => bot.now() < until);
}
