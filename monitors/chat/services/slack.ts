import * as z from "zod/mini";
import { lenient, SECOND, SLACK_PASSING_ERRORS, slackApi, type Variables } from "../../../src/monitor-api.ts";
import { requestJson } from "../request.ts";
import { type Message, ReadFailure } from "../source.ts";
import { type Entry, historySource, messageId, type Page } from "./history.ts";
import { wholeText, withoutOwnMention } from "./written.ts";

// A field that is not understood is passed over, or its message would hold up all that follow it.
const message = z.object({
  ts: messageId,
  thread_ts: lenient(messageId),
  latest_reply: lenient(messageId),
  subtype: lenient(z.string()),
  user: lenient(z.string()),
  bot_id: lenient(z.string()),
  text: lenient(z.string()),
  files: lenient(z.array(z.object({ name: lenient(z.string()) }))),
  attachments: lenient(z.array(z.object({ is_share: lenient(z.boolean()), text: lenient(z.string()) }))),
});

type Said = z.output<typeof message>;

const page = z.object({
  messages: z.array(message),
  response_metadata: lenient(z.object({ next_cursor: z.string() })),
});

/** The other subtypes tell of events, such as a person joining, with that person as the user. */
const WRITTEN = [undefined, "file_share", "thread_broadcast", "me_message"];

export const slack = historySource({
  title: "Slack",
  secrets: ["SLACK_BOT_TOKEN", "SLACK_CHANNEL_ID"],
  advice: "The channel goes by its id, not its name, and the app must be invited to it with /invite.",
  origin: ({ SLACK_CHANNEL_ID = "" }) => SLACK_CHANNEL_ID,
  idAt: (at) => (at / SECOND).toFixed(6),
  open(variables, signal) {
    const channel = variables.SLACK_CHANNEL_ID ?? "";
    const call = caller(variables, signal);
    let own: Promise<{ user_id: string }> | undefined;
    const ownId = async () => (await (own ??= call("auth.test", {}, z.object({ user_id: z.string() })))).user_id;

    async function readMessage(said: Said, thread?: string): Promise<Message | undefined> {
      const { ts: id, user: from, files = [], attachments = [] } = said;
      if (!from || said.bot_id || !WRITTEN.includes(said.subtype)) return undefined;
      const text = wholeText({
        text: asTyped(await withoutOwnMention(said.text ?? "", ownId)),
        files: files.map(({ name = "a file" }) => name),
        forwarded: attachments.filter(({ is_share }) => is_share).map(({ text = "" }) => asTyped(text)),
      });
      return text ? { id, from, text, at: Math.floor(Number(id) * SECOND), conversation: channel, thread } : undefined;
    }

    function entryOf(said: Said, thread?: string): Entry {
      const { ts: id, thread_ts: parent = id, latest_reply: last } = said;
      // A reply that was also sent to the channel is read from its thread, and so only once.
      if (parent !== id && !thread) return { id, thread: { id: parent, last: id } };
      return { id, thread: last ? { id, last } : undefined, message: () => readMessage(said, thread) };
    }

    async function readPage(method: string, query: Record<string, string>): Promise<Page> {
      const { messages, response_metadata: more } = await call(method, { channel, ...query }, page);
      // A thread's parent comes with its replies.
      const listed = messages.filter(({ ts }) => ts !== query.ts);
      return {
        entries: listed.map((said) => entryOf(said, query.ts)),
        next: more?.next_cursor
          ? () => readPage(method, { ...query, limit: "100", cursor: more.next_cursor })
          : undefined,
      };
    }

    return {
      latest: (size) => readPage("conversations.history", { limit: String(size) }),
      replies: (ts, oldest) => readPage("conversations.replies", { ts, oldest, limit: "100" }),
    };
  },
});

/** Slack answers most failures with a 200. */
function caller(variables: Variables, signal: AbortSignal) {
  const failure = z.object({ ok: z.literal(false), error: z.string(), needed: lenient(z.string()) });
  return async <T extends object>(method: string, query: Record<string, string>, schema: z.ZodMiniType<T>) => {
    const { url, headers } = slackApi(variables, method);
    url.search = new URLSearchParams(query).toString();
    const answer = await requestJson({ title: "Slack", url, headers, signal }, z.union([failure, schema]));
    if (!("error" in answer)) return answer;
    const { error, needed } = answer;
    const said = `Slack answered ${error}${needed ? ` (it needs ${needed})` : ""}`;
    throw new ReadFailure(SLACK_PASSING_ERRORS.includes(error) ? "passing" : "refused", said);
  };
}

/** Undoes what Slack does to a text: it puts links and mentions in angle brackets, and escapes three characters. */
export function asTyped(text: string): string {
  const bare = text.replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
    if (/^[@#!]/.test(target)) return (target[0] === "#" ? "#" : "@") + (label || target.slice(1)).replace(/^@/, "");
    if (!label) return target;
    return [target, target.replace(/^\w+:(\/\/)?/, "")].includes(label) ? label : `${label} (${target})`;
  });
  return bare.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
