import * as z from "zod/mini";
import { BadVariable, bearer, MINUTE, SECOND, urlIn, type Variables } from "../../../src/monitor-api.ts";
import { requestLines } from "../request.ts";
import type { Source } from "../source.ts";
import { wholeText } from "./written.ts";

/** Messages may come out of order, so a stream begins this many seconds before the newest seen. */
const OVERLAP = 60;

/** It goes by time, since an id that has left the cache gets the whole cache. `seen` has each id's time. */
const cursor = z.object({ since: z.number(), seen: z.record(z.string(), z.number()) });

type Cursor = z.output<typeof cursor>;

/** Anyone may write to the buttons' topic. So nothing is taken from it but what a button sends, which needs a code. */
const BUTTON = /^(allow|deny) [A-Z\d]+( \d)?$/;

const event = z.object({
  id: z.string(),
  time: z.number(),
  event: z.string(),
  topic: z.string(),
  message: z.optional(z.string()),
  /** The server also makes one of a text that is over its size limit. */
  attachment: z.optional(z.object({ url: z.string() })),
});

export const ntfy: Source<Cursor> = {
  title: "ntfy",
  secrets: ["NTFY_COMMAND_URL"],
  advice: "NTFY_TOKEN must be allowed to read that topic, and that of NTFY_BUTTON_URL if it is set.",
  // The rate at which ntfy gives a visitor new requests.
  pause: 5 * SECOND,
  cursor,
  origin: ({ NTFY_COMMAND_URL = "" }) => NTFY_COMMAND_URL.replace(/\/*(\?.*)?$/s, ""),
  startAt: (at) => ({ since: Math.floor(at / SECOND), seen: {} }),
  async *read({ since, seen }, variables, signal) {
    const { url, topic } = commandTopic(variables);
    const buttons = variables.NTFY_BUTTON_URL ? `,${topicOf(urlIn(variables, "NTFY_BUTTON_URL"))}` : "";
    url.pathname += `${buttons}/json`;
    url.searchParams.set("since", String(since));
    // A keepalive comes every 45 seconds, unless the server is set otherwise.
    const request = { title: this.title, url, headers: bearer(variables, "NTFY_TOKEN"), signal, silence: 3 * MINUTE };
    for await (const { id, time, event: kind, topic: writtenTo, message = "", attachment } of requestLines(
      request,
      event,
    )) {
      const text = wholeText({ text: message, files: attachment ? [attachment.url] : [], forwarded: [] });
      // A live message can overtake the cached ones. Only a keepalive shows that all of those have come.
      if (kind === "keepalive") ({ since, seen } = caughtUp({ since, seen }));
      const counts = kind === "message" && text && (writtenTo === topic || BUTTON.test(text));
      if (!counts || Object.hasOwn(seen, id)) {
        yield { messages: [], cursor: { since, seen } };
        continue;
      }
      seen = { ...seen, [id]: time };
      yield {
        messages: [{ id, from: topic, text, at: time * SECOND, unproven: writtenTo !== topic }],
        cursor: { since, seen },
      };
    }
  },
};

function caughtUp(before: Cursor): Cursor {
  const since = Object.values(before.seen).reduce((latest, at) => Math.max(latest, at - OVERLAP), before.since);
  return { since, seen: Object.fromEntries(Object.entries(before.seen).filter(([, at]) => at >= since)) };
}

/** A message has no sender, so the topic's name stands for whoever may write to it. */
export function commandTopic(variables: Variables): { url: URL; topic: string } {
  const url = urlIn(variables, "NTFY_COMMAND_URL");
  url.pathname = url.pathname.replace(/\/+$/, "");
  const topic = topicOf(url);
  if (!/^[\w-]+$/.test(topic)) throw new BadVariable("NTFY_COMMAND_URL does not end in the name of one topic");
  // By name alone, since one server can have several addresses.
  if (variables.NTFY_URL && topicOf(urlIn(variables, "NTFY_URL")) === topic)
    throw new BadVariable("NTFY_COMMAND_URL has the topic of NTFY_URL, so the bot would obey its own messages");
  return { url, topic };
}

function topicOf({ pathname }: URL): string {
  return pathname.split("/").findLast(Boolean) ?? "";
}
