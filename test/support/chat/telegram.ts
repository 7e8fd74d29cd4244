import { EventEmitter, once } from "node:events";
import { onTestFinished } from "vitest";
import { SECRET } from "../chat-server.ts";
import { type Answer, type Asked, allowance, Refusal, readers, type Shown, serve } from "./server.ts";

const TOKEN = `1:${SECRET}`;
const CHAT = "-5";
const KEPT = 24 * 3600_000;

function refuse(code: number, description: string, more = {}): never {
  throw new Refusal(code, { ok: false, error_code: code, description, ...more });
}

interface Saying {
  conversation?: string;
  /** A forum's topic. */
  thread?: string;
  at?: number;
  /** It comes as `edited_message`. */
  edited?: boolean;
  /** More fields of the Message object. */
  fields?: object;
}

/** Telegram's Bot API on loopback. Change `settings` to set a webhook, turn privacy mode on, or make the bot an admin. */
export async function telegramServer({ onFinished = onTestFinished } = {}) {
  const settings = { webhook: "", privacy: false, admin: false };
  const chats = new Set([CHAT]);
  const shown: (Shown & { markup?: object })[] = [];
  const events = new EventEmitter();
  const sending = allowance(20, 60_000);
  let updates = [];
  let allowed: string[] = [];
  let lastId = 700;

  const chatOf = (id: string) => ({ id: Number(id), type: id.startsWith("-") ? "supergroup" : "private" });

  async function getUpdates({ fields, gone }: Asked) {
    if (settings.webhook) refuse(409, "Conflict: can't use getUpdates method while webhook is active");
    const { offset = 0, limit = 100, timeout = 0, allowed_updates: kinds = allowed } = fields;
    allowed = typeof kinds === "string" ? JSON.parse(kinds) : kinds;
    // An offset discards all that came before it, for good.
    updates = offset < 0 ? updates.slice(Number(offset)) : updates.filter(({ update }) => update.update_id >= offset);
    updates = updates.filter(({ at }) => at > Date.now() - KEPT);
    events.emit("news", "another poll");
    if (updates.length === 0 && timeout > 0) {
      const timer = setTimeout(() => events.emit("news"), Math.min(timeout, 50) * 1000);
      const [news] = await once(events, "news", { signal: gone }).finally(() => clearTimeout(timer));
      if (news === "another poll") refuse(409, "Conflict: terminated by other getUpdates request");
    }
    return updates.slice(0, Math.min(limit, 100)).map(({ update }) => update);
  }

  function sendMessage({ fields }: Asked) {
    const { text = "", entities = [], reply_markup: markup, message_thread_id: thread } = fields;
    const conversation = String(fields.chat_id);
    if (!chats.has(conversation)) refuse(400, "Bad Request: chat not found");
    if (text.trim() === "") refuse(400, "Bad Request: message text is empty");
    if (text.length > 4096) refuse(400, "Bad Request: message is too long");
    if (fields.parse_mode || entities[0]?.type !== "pre" || entities[0].length !== text.length) {
      refuse(400, "Not plain: the text could format itself or mention someone");
    }
    const wait = conversation.startsWith("-") ? sending(conversation) : undefined;
    if (wait) refuse(429, "Too Many Requests", { parameters: { retry_after: Math.ceil(wait) } });
    const choices = markup?.keyboard?.flat().map((button) => button.text ?? button);
    shown.push({ id: String(++lastId), text, conversation, thread: thread?.toString(), choices, markup });
    return { message_id: lastId, date: Math.floor(Date.now() / 1000), chat: chatOf(conversation), text };
  }

  const methods = {
    getUpdates,
    sendMessage,
    getMe: () => ({ id: 1, is_bot: true, username: "ops_bot", can_read_all_group_messages: !settings.privacy }),
    getWebhookInfo: () => ({ url: settings.webhook, pending_update_count: updates.length }),
    getChatMember: () => ({ status: settings.admin ? "administrator" : "member" }),
    getChat: ({ fields: { chat_id } }: Asked) =>
      chats.has(String(chat_id)) ? chatOf(String(chat_id)) : refuse(400, "Bad Request: chat not found"),
  };

  const server = await serve(async (asked): Promise<Answer> => {
    const [, bot, method] = asked.url.pathname.split("/");
    if (bot !== `bot${TOKEN}`) refuse(401, "Unauthorized");
    if (!Object.hasOwn(methods, method)) refuse(404, "Not Found");
    return [200, { ok: true, result: await methods[method](asked) }];
  }, onFinished);

  /** A person writes. Gives the message's id. */
  function say(from: string, text: string, options: Saying = {}): string {
    const { conversation = CHAT, thread, at = Date.now(), edited, fields } = options;
    chats.add(conversation);
    const kind = edited ? "edited_message" : "message";
    const message = {
      message_id: ++lastId,
      from: { id: Number(from), is_bot: false, first_name: "A person" },
      chat: chatOf(conversation),
      date: Math.floor(at / 1000),
      text,
      ...(thread && { message_thread_id: Number(thread), is_topic_message: true }),
      ...fields,
    };
    const hidden =
      settings.privacy && !settings.admin && conversation.startsWith("-") && !/^\/\w+@ops_bot\b/.test(text);
    if (!hidden && (allowed.length === 0 || allowed.includes(kind))) {
      updates.push({ at, update: { update_id: lastId + 5000, [kind]: message } });
      events.emit("news");
    }
    return String(lastId);
  }

  const variables = { TELEGRAM_API_URL: server.base, TELEGRAM_BOT_TOKEN: TOKEN, TELEGRAM_CHAT_ID: CHAT };
  return { ...server, variables, settings, say, ...readers(shown) };
}
