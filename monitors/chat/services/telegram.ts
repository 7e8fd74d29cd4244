import * as z from "zod/mini";
import { BadVariable, SECOND, urlIn, type Variables } from "../../../src/monitor-api.ts";
import { requestJson } from "../request.ts";
import type { Message, Source } from "../source.ts";
import { wholeText } from "./written.ts";

/** Telegram holds a poll for at most this long. */
const POLL_SECONDS = 50;

const cursor = z.object({
  /** Asking with it makes Telegram discard every earlier update. */
  offset: z.optional(z.number()),
  since: z.number(),
});

/** The fields that hold a file. An animation comes as a document too. */
const FILES = ["photo", "voice", "audio", "video", "video_note", "document"];

const message = z.looseObject({
  message_id: z.number(),
  date: z.number(),
  chat: z.object({ id: z.number() }),
  from: z.object({ id: z.number(), is_bot: z.optional(z.boolean()) }),
  sender_chat: z.optional(z.unknown()),
  text: z.optional(z.string()),
  caption: z.optional(z.string()),
  is_topic_message: z.optional(z.boolean()),
  message_thread_id: z.optional(z.number()),
  forward_origin: z.optional(z.unknown()),
});

// An update that is not understood is passed over, or it would hold up all that follow it.
const updates = z.object({
  result: z.array(z.object({ update_id: z.number(), message: z.catch(z.optional(message), undefined) })),
});

const account = z.object({ result: z.object({ username: z.string() }) });

/** In a group of several bots, `/restart@name_of_bot` is meant for one. */
const addressee = ({ text }: Message) => /^\/\w+@(\w+)/.exec(text)?.[1]?.toLowerCase();

export const telegram: Source<z.output<typeof cursor>> = {
  title: "Telegram",
  secrets: ["TELEGRAM_BOT_TOKEN"],
  advice: "A 409 means that the token has a webhook or a second reader: give each bot a token of its own.",
  pause: 0.1 * SECOND,
  cursor,
  // The part before the colon is the bot's id, which a renewed token keeps.
  origin: ({ TELEGRAM_BOT_TOKEN: token = "" }) => token.replace(/:.*/s, ""),
  startAt: (at) => ({ since: Math.floor(at / SECOND) }),
  async *read({ offset, since }, variables, signal) {
    const body = { offset, timeout: POLL_SECONDS, allowed_updates: ["message"] };
    const url = methodUrl(variables, "getUpdates");
    const silence = (POLL_SECONDS + 15) * SECOND;
    const { result } = await requestJson({ title: this.title, url, body, signal, silence }, updates);
    const written = result.flatMap(({ message }) => (message && message.date >= since ? messageOf(message) : []));
    const me = { title: this.title, url: methodUrl(variables, "getMe"), body: {}, signal, silence };
    const own = written.some(addressee) ? (await requestJson(me, account)).result.username.toLowerCase() : "";
    const messages = written.filter((each) => (addressee(each) ?? own) === own);
    // No offset is kept once it has been used: after a quiet week the next id is random, and may be lower.
    const last = result.at(-1);
    yield { messages, cursor: { offset: last && last.update_id + 1, since } };
  },
};

export function methodUrl(variables: Variables, method: string): URL {
  const token = variables.TELEGRAM_BOT_TOKEN ?? "";
  if (!/^\d+:[\w-]+$/.test(token)) throw new BadVariable("TELEGRAM_BOT_TOKEN is not of the form 123456:letters");
  const url = urlIn(variables, "TELEGRAM_API_URL", "https://api.telegram.org");
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/bot${token}/${method}`;
  return url;
}

function messageOf(said: z.output<typeof message>): Message | [] {
  const words = said.text ?? said.caption ?? "";
  const files = FILES.filter((kind) => kind in said);
  const text = wholeText(
    said.forward_origin ? { text: "", files, forwarded: [words] } : { text: words, files, forwarded: [] },
  );
  // Whoever writes as a group or a channel gets a made-up sender, which they all share.
  if (!text || said.from.is_bot || said.sender_chat) return [];
  return {
    id: `${said.chat.id}/${said.message_id}`,
    from: String(said.from.id),
    text,
    at: said.date * SECOND,
    conversation: String(said.chat.id),
    // A plain reply in a group has a thread id too, to which nothing can be sent.
    thread: said.is_topic_message ? said.message_thread_id?.toString() : undefined,
  };
}
