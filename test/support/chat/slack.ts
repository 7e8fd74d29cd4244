import { onTestFinished } from "vitest";
import { SECRET } from "../chat-server.ts";
import { type Answer, type Asked, allowance, Refusal, readers, type Shown, serve } from "./server.ts";

const TOKEN = `xoxb-${SECRET}`;
const CHANNEL = "C0OPS";
export const SLACK_BOT = "U0BOT";

/** All but a rate limit is a 200. */
function refuse(error: string, more = {}): never {
  throw new Refusal(200, { ok: false, error, ...more });
}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const unescaped = (text: string) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

interface Saying {
  /** The id of the message to answer under. */
  thread?: string;
  at?: number;
  edited?: boolean;
  /** More fields of the message. A `text` here is not escaped. */
  fields?: object;
}

/** Slack's Web API on loopback, with one channel. Change `settings` to take the bot out of it, or a scope away. */
export async function slackServer({ onFinished = onTestFinished } = {}) {
  const settings = { member: true, scopes: ["chat:write", "channels:history"], longestPage: 999, callsAMinute: 50 };
  const messages = [];
  const shown: Shown[] = [];
  const limits = new Map();

  function add(at: number, message: object): string {
    const micros = at * 1000 + (messages.length % 1000);
    const ts = `${Math.floor(micros / 1e6)}.${String(micros % 1e6).padStart(6, "0")}`;
    messages.push({ type: "message", ts, ...message });
    messages.sort((a, b) => a.ts.localeCompare(b.ts));
    return ts;
  }

  function withThread(message) {
    const replies = messages.filter(({ thread_ts }) => thread_ts === message.ts);
    if (replies.length === 0) return message;
    return { ...message, thread_ts: message.ts, reply_count: replies.length, latest_reply: replies.at(-1).ts };
  }

  /** A page's cursor names the message that the next page starts with. */
  function page(all, { cursor, limit = 100 }: Asked["fields"]) {
    const start = cursor ? all.findIndex(({ ts }) => btoa(`next_ts:${ts}`) === cursor) : 0;
    if (start < 0) refuse("invalid_cursor");
    const end = start + Math.min(limit, settings.longestPage);
    const more = all[end] && { response_metadata: { next_cursor: btoa(`next_ts:${all[end].ts}`) } };
    return { messages: all.slice(start, end).map(withThread), has_more: end < all.length, ...more };
  }

  function inRange({ ts }, { oldest = "0", latest = "9999999999" }: Asked["fields"]) {
    if (!/^\d+(\.\d{1,6})?$/.test(oldest)) refuse("invalid_ts_oldest");
    return Number(ts) > Number(oldest) && Number(ts) < Number(latest);
  }

  function enter(scope: string, channel: string) {
    if (!settings.scopes.includes(scope)) refuse("missing_scope", { needed: scope });
    if (channel !== CHANNEL) refuse("channel_not_found");
    if (!settings.member) refuse("not_in_channel");
  }

  const methods = {
    "auth.test": () => ({ user_id: SLACK_BOT, bot_id: "B0BOT", team_id: "T0TEAM" }),
    "conversations.history"({ fields }: Asked) {
      enter("channels:history", fields.channel);
      const inChannel = messages.filter(({ thread_ts, subtype }) => !thread_ts || subtype === "thread_broadcast");
      return page(inChannel.filter((message) => inRange(message, fields)).reverse(), fields);
    },
    "conversations.replies"({ fields }: Asked) {
      enter("channels:history", fields.channel);
      const parent = messages.find(({ ts }) => ts === fields.ts) ?? refuse("thread_not_found");
      const replies = messages.filter((message) => message.thread_ts === parent.ts && inRange(message, fields));
      const found = page(replies, fields);
      return { ...found, messages: [withThread(parent), ...found.messages] };
    },
    "chat.postMessage"({ fields }: Asked) {
      const { channel, text, thread_ts } = fields;
      enter("chat:write", channel);
      if (!text) refuse("no_text");
      if (text.length > 4000) refuse("msg_too_long");
      if (fields.mrkdwn !== false || fields.link_names || /[<>]|&(?!amp;|lt;|gt;)/.test(text)) refuse("not_plain");
      const ts = add(Date.now(), { user: SLACK_BOT, bot_id: "B0BOT", text, thread_ts });
      shown.push({ id: ts, text: unescaped(text), conversation: channel, thread: thread_ts });
      return { channel, ts };
    },
  };

  const server = await serve((asked): Answer => {
    const method = asked.url.pathname.replace(/^\/api\//, "");
    const { authorization, "content-type": type } = asked.headers;
    if (!Object.hasOwn(methods, method)) refuse("unknown_method");
    if (authorization !== `Bearer ${TOKEN}`) refuse(authorization ? "invalid_auth" : "not_authed");
    // Only methods that write are sure to take JSON.
    if (method.startsWith("conversations.") && type?.includes("json")) refuse("invalid_arguments");
    if (!limits.has(method)) limits.set(method, allowance(settings.callsAMinute, 60_000));
    const wait = limits.get(method)(method);
    if (wait) return [429, { ok: false, error: "ratelimited" }, { "retry-after": String(Math.ceil(wait)) }];
    return [200, { ok: true, ...methods[method](asked) }];
  }, onFinished);

  /** A person writes. Gives the message's id. */
  function say(from: string, text: string, { thread, at = Date.now(), edited, fields }: Saying = {}): string {
    const linked = escaped(text).replace(/https?:\/\/\S+/g, "<$&>");
    const edit = edited && { edited: { user: from, ts: (Date.now() / 1000).toFixed(6) } };
    return add(at, { user: from, text: linked, thread_ts: thread, ...edit, ...fields });
  }

  const variables = { SLACK_API_URL: `${server.base}/api`, SLACK_BOT_TOKEN: TOKEN, SLACK_CHANNEL_ID: CHANNEL };
  return { ...server, variables, settings, say, ...readers(shown) };
}
