import { onTestFinished } from "vitest";
import { SECRET } from "../chat-server.ts";
import { type Answer, type Asked, allowance, Refusal, readers, type Shown, serve } from "./server.ts";

const TOKEN = `MTAw.${SECRET}`;
const CHANNEL = "1100000000000000001";
export const DISCORD_BOT = "1100000000000000002";
const EPOCH = Date.UTC(2015, 0);
const CONTENT_INTENT = 1 << 19;

function refuse(status: number, code: number, message: string): never {
  throw new Refusal(status, { code, message });
}

interface Saying {
  /** The id of the message to start or continue a thread on, which is the thread's id too. */
  thread?: string;
  at?: number;
  edited?: boolean;
  /** More fields of the Message object. */
  fields?: object;
}

/** Discord's REST API on loopback, with one channel. Change `settings` to take a permission or the intent away. */
export async function discordServer({ onFinished = onTestFinished } = {}) {
  const settings = { viewChannel: true, readHistory: true, contentIntent: true };
  const messages = [];
  const shown: Shown[] = [];
  const overall = allowance(50, 1000);
  const sending = allowance(5, 5000);

  const inChannel = (id: string) => messages.filter(({ channel_id }) => channel_id === id);

  function add(at: number, channel_id: string, message: object) {
    const id = String((BigInt(at - EPOCH) << 22n) + BigInt(messages.length));
    const plain = { type: 0, edited_timestamp: null, attachments: [], embeds: [], mentions: [] };
    const whole = { id, channel_id, timestamp: new Date(at).toISOString(), ...plain, ...message };
    messages.push(whole);
    messages.sort((a, b) => Number(BigInt(a.id) - BigInt(b.id)));
    return whole;
  }

  function asRead(message) {
    const last = inChannel(message.id).at(-1);
    const thread = last && { thread: { id: message.id, type: 11, parent_id: CHANNEL, last_message_id: last.id } };
    const exempt = message.author.id === DISCORD_BOT || message.content.includes(`<@${DISCORD_BOT}>`);
    const blank = !settings.contentIntent && !exempt && { content: "", attachments: [], embeds: [] };
    return { ...message, ...thread, ...blank };
  }

  function list(channel: string, { after, before, limit = 50 }: Asked["fields"]) {
    if ((after && before) || !(limit >= 1 && limit <= 100)) refuse(400, 50035, "Invalid Form Body");
    if (!settings.readHistory) return [];
    const all = inChannel(channel);
    const found = after
      ? all.filter(({ id }) => BigInt(id) > BigInt(after)).slice(0, limit)
      : all.filter(({ id }) => !before || BigInt(id) < BigInt(before)).slice(-Number(limit));
    return found.reverse().map(asRead);
  }

  function create(channel: string, { content = "", allowed_mentions: mentions }: Asked["fields"]) {
    if (content === "") refuse(400, 50006, "Cannot send an empty message");
    if (content.length > 2000) refuse(400, 50035, "Invalid Form Body");
    const [before, block, after, ...more] = content.split("```");
    if (mentions?.parse?.length !== 0 || before !== "" || after !== "" || more.length > 0) {
      refuse(400, 0, "Not plain: the text could format itself or mention someone");
    }
    const message = add(Date.now(), channel, { author: { id: DISCORD_BOT, bot: true }, content });
    const text = block.slice(1, -1).replaceAll("\u200b", "");
    shown.push({ id: message.id, text, conversation: CHANNEL, thread: channel === CHANNEL ? undefined : channel });
    return message;
  }

  const server = await serve(({ method, url, headers, fields }): Answer => {
    if (!/^DiscordBot \(\S+, \S+\)/.test(headers["user-agent"] ?? "")) return [403, "error code: 1010"];
    if (headers.authorization !== `Bot ${TOKEN}`) refuse(401, 0, "401: Unauthorized");
    const wait = overall("") ?? (method === "POST" ? sending(url.pathname) : undefined);
    if (wait) {
      const body = { message: "You are being rate limited.", retry_after: wait, global: false };
      return [429, body, { "retry-after": String(Math.ceil(wait)) }];
    }
    if (url.pathname === "/api/v10/users/@me") return [200, { id: DISCORD_BOT, bot: true }];
    if (url.pathname === "/api/v10/applications/@me") {
      return [200, { id: DISCORD_BOT, flags: settings.contentIntent ? CONTENT_INTENT : 0 }];
    }
    const [, channel, ofMessages] = /^\/api\/v10\/channels\/(\d+)(\/messages)?$/.exec(url.pathname) ?? [];
    if (!channel) refuse(404, 0, "404: Not Found");
    if (channel !== CHANNEL && inChannel(channel).length === 0) refuse(404, 10003, "Unknown Channel");
    if (!settings.viewChannel) refuse(403, 50001, "Missing Access");
    if (ofMessages) return [200, method === "POST" ? create(channel, fields) : list(channel, fields)];
    const last_message_id = inChannel(channel).at(-1)?.id ?? null;
    return [200, { id: channel, type: channel === CHANNEL ? 0 : 11, last_message_id }];
  }, onFinished);

  /** A person writes. Gives the message's id. */
  function say(from: string, content: string, { thread, at = Date.now(), edited, fields }: Saying = {}): string {
    const edit = edited && { edited_timestamp: new Date().toISOString() };
    return add(at, thread ?? CHANNEL, { author: { id: from }, content, ...edit, ...fields }).id;
  }

  const variables = {
    DISCORD_API_URL: `${server.base}/api/v10`,
    DISCORD_BOT_TOKEN: TOKEN,
    DISCORD_CHANNEL_ID: CHANNEL,
  };
  return { ...server, variables, settings, say, ...readers(shown) };
}
