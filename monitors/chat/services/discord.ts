import * as z from "zod/mini";
import { BadVariable, discordApi, lenient, type Variables } from "../../../src/monitor-api.ts";
import { requestJson } from "../request.ts";
import { type Message, ReadFailure } from "../source.ts";
import { compare, historySource, lastOf, type Page } from "./history.ts";
import { wholeText, withoutOwnMention } from "./written.ts";

/** An id holds the milliseconds since this time, above its lowest 22 bits. */
const EPOCH = Date.UTC(2015, 0);
const LONGEST_PAGE = 100;

/** A plain message and a reply. The other types tell of events, such as a pin, with a person as the author. */
const WRITTEN = [0, 19];

/** An app has one of these flags when its Message Content intent is on. */
const CONTENT_FLAGS = (1 << 18) | (1 << 19);

const snowflake = z.string().check(z.regex(/^\d+$/));
const channelInfo = z.object({ id: snowflake, last_message_id: lenient(snowflake) });

// A field that is not understood is passed over, or its message would hold up all that follow it.
const message = z.object({
  id: snowflake,
  type: lenient(z.number()),
  author: lenient(z.object({ id: z.string(), bot: lenient(z.boolean()) })),
  webhook_id: lenient(z.string()),
  content: lenient(z.string()),
  attachments: lenient(z.array(z.object({ filename: z.string() }))),
  message_snapshots: lenient(z.array(z.object({ message: z.object({ content: z.string() }) }))),
  thread: lenient(channelInfo),
});

export const discord = historySource({
  title: "Discord",
  secrets: ["DISCORD_BOT_TOKEN", "DISCORD_CHANNEL_ID"],
  advice: "In that channel the bot needs View Channel and Read Message History.",
  origin: ({ DISCORD_CHANNEL_ID = "" }) => DISCORD_CHANNEL_ID,
  idAt: (at) => String(BigInt(Math.max(0, Math.floor(at) - EPOCH)) << 22n),
  open(variables, signal, lastRead) {
    const channel = variables.DISCORD_CHANNEL_ID ?? "";
    if (!/^\d+$/.test(channel)) throw new BadVariable("DISCORD_CHANNEL_ID is not a number");
    const get = getter(variables, signal);
    let own: Promise<{ id: string }> | undefined;
    const ownId = async () => (await (own ??= get("users/@me", z.object({ id: z.string() })))).id;

    /** Without the intent, Discord gives blank messages and no error. They stay unread until it is on. */
    async function requireContentIntent(): Promise<void> {
      const { flags = 0 } = await get("applications/@me", z.object({ flags: z.optional(z.number()) }));
      if (flags & CONTENT_FLAGS) return;
      const advice = "Turn on Message Content Intent on the app's Bot page, in the developer portal";
      throw new ReadFailure("refused", `Discord hides the text of messages. ${advice}`);
    }

    /** Without the permission, Discord gives an empty list and no error. */
    async function requireNothingHidden(): Promise<void> {
      const { last_message_id: last = "0" } = await get(`channels/${channel}`, channelInfo);
      if (compare(last, lastRead) <= 0) return;
      // The channel's first message may have come between the two requests.
      if ((await get(`channels/${channel}/messages`, z.array(message), { limit: "1" })).length > 0) return;
      throw new ReadFailure("refused", "Discord lists no messages, as it does without Read Message History");
    }

    async function readMessage(said: z.output<typeof message>, thread?: string): Promise<Message | undefined> {
      const { id, author, attachments = [], message_snapshots: forwarded = [] } = said;
      if (!author || author.bot || said.webhook_id || !WRITTEN.includes(said.type ?? -1)) return undefined;
      const text = wholeText({
        text: await withoutOwnMention(said.content ?? "", ownId),
        files: attachments.map(({ filename }) => filename),
        forwarded: forwarded.map(({ message }) => message.content),
      });
      const at = Number(BigInt(id) >> 22n) + EPOCH;
      if (text) return { id, from: author.id, text, at, conversation: channel, thread };
      await requireContentIntent();
      return undefined;
    }

    async function readPage(query: { limit: number; before?: string; after?: string }, thread?: string): Promise<Page> {
      const listed = await get(`channels/${thread ?? channel}/messages`, z.array(message), query);
      if (listed.length === 0 && !thread && !query.before) await requireNothingHidden();
      const entries = listed.map((said) => ({
        id: said.id,
        thread: said.thread?.last_message_id ? { id: said.thread.id, last: said.thread.last_message_id } : undefined,
        message: () => readMessage(said, thread),
      }));
      // Whichever way it is asked, a page has its latest message first.
      const onward = query.after ? { after: lastOf(listed, query.after) } : { before: listed.at(-1)?.id };
      const next = () => readPage({ limit: LONGEST_PAGE, ...onward }, thread);
      return { entries, next: listed.length < query.limit ? undefined : next };
    }

    return {
      latest: (limit) => readPage({ limit }),
      replies: (thread, after) => readPage({ limit: LONGEST_PAGE, after }, thread),
    };
  },
});

function getter(variables: Variables, signal: AbortSignal) {
  return <T>(path: string, schema: z.ZodMiniType<T>, query: Record<string, string | number> = {}): Promise<T> => {
    const { url, headers } = discordApi(variables, path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return requestJson({ title: "Discord", url, headers, signal }, schema);
  };
}
