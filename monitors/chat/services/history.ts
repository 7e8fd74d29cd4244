// Slack and Discord keep no queue for a bot, so what is new is found in the channel's history.

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { MINUTE, SECOND, type Variables } from "../../../src/monitor-api.ts";
import { type Message, ReadFailure, type Source } from "../source.ts";

/** A reply shows only on the message that its thread hangs on. Each poll looks at this many of the latest. */
const NEAR = 20;
/** Once a minute it looks at this many, which is the most that Discord gives in one page. */
const FAR = 100;
const KEPT_THREADS = 2 * FAR;

/** Ids are numbers that grow with time. They pass 2^53, and Slack's have a point before their last six digits. */
export const messageId = z.string().check(z.regex(/^\d+(\.\d{6})?$/));

const cursorSchema = z.object({
  /** The last id read in the channel itself, and in each thread. Other threads are read from `since`. */
  channel: messageId,
  threads: z.record(z.string(), messageId),
  since: messageId,
  lookedFarAt: z.number(),
  /** Threads that the service would not give. They are tried again once a minute. */
  refused: z.array(z.string()),
});

type Cursor = z.output<typeof cursorSchema>;

/** Anything in a channel. */
export interface Entry {
  id: string;
  /** What it says, if a person wrote it. That may take a request, so only new entries are asked. */
  message?(): Promise<Message | undefined>;
  /** A thread that hangs on it, or that it belongs to. */
  thread?: Thread;
}

interface Thread {
  id: string;
  /** The id of its latest known message. */
  last: string;
}

export interface Page {
  entries: Entry[];
  /** Gets the next page, if there is one. */
  next?: () => Promise<Page>;
}

export interface History {
  /** The channel, from its latest entry back. */
  latest(size: number): Promise<Page>;
  replies(thread: string, after: string): Promise<Page>;
}

interface Service extends Pick<Source, "title" | "secrets" | "advice" | "origin"> {
  /** The id that a message of this time would have. */
  idAt: (at: number) => string;
  open: (variables: Variables, signal: AbortSignal, lastRead: string) => History;
}

export function historySource({ idAt, open, ...service }: Service): Source<Cursor> {
  return {
    ...service,
    // 12 requests a minute, where Slack allows 50.
    pause: 5 * SECOND,
    cursor: cursorSchema,
    startAt: (at) => ({ channel: idAt(at), threads: {}, since: idAt(at), lookedFarAt: 0, refused: [] }),
    async *read(cursor, variables, signal) {
      const history = open(variables, signal, cursor.channel);
      const now = Date.now();
      const far = Math.abs(now - cursor.lookedFarAt) >= MINUTE;
      const depth = far ? FAR : NEAR;
      const isNew = ({ id }: Entry) => compare(id, cursor.channel) > 0;
      // Counting from the cursor, so that a flood of messages hides no thread that was in view before it.
      const reachesBack = (entries: Entry[]) => entries.length - entries.filter(isNew).length >= depth;
      const entries = await readPages(await history.latest(depth), signal, reachesBack);
      const skipped = far ? [] : cursor.refused;
      const shown = entries.flatMap(({ thread }) => (thread && !skipped.includes(thread.id) ? thread : []));
      const { replies, threads, refusals } = await readThreads(history, shown, cursor, idAt(now - MINUTE), signal);
      const [, cause] = [...refusals].find(([id]) => !cursor.refused.includes(id)) ?? [];
      const found = [...entries.filter(isNew), ...replies].sort((a, b) => compare(a.id, b.id));
      const messages: (Message | undefined)[] = [];
      for (const entry of found) messages.push(await entry.message?.());
      yield {
        messages: messages.filter((message) => message !== undefined),
        cursor: forgetOldThreads({
          channel: lastOf(entries, cursor.channel),
          threads,
          since: cursor.since,
          lookedFarAt: far ? now : cursor.lookedFarAt,
          refused: [...skipped, ...refusals.keys()],
        }),
        warning: cause && `A reply in a thread cannot be read. ${cause}.\nNext: Write in the channel itself.`,
      };
    },
  };
}

/** A thread that may not be read keeps its place, and holds up nothing else. */
async function readThreads(history: History, shown: Thread[], cursor: Cursor, settled: string, signal: AbortSignal) {
  const threads = { ...cursor.threads };
  const replies: Entry[] = [];
  const refusals = new Map<string, string>();
  for (const { id, last } of shown) {
    const after = threads[id] ?? cursor.since;
    if (compare(last, after) <= 0) continue;
    try {
      const read = await readPages(await afterAnyWait(() => history.replies(id, after), signal), signal);
      const fresh = read.filter((entry) => compare(entry.id, after) > 0);
      replies.push(...fresh);
      // A last message that does not come may be on its way. After a minute, it counts as deleted.
      threads[id] = lastOf(fresh, compare(last, settled) < 0 ? last : after);
    } catch (error) {
      if (!(error instanceof ReadFailure && error.kind === "refused")) throw error;
      refusals.set(id, error.message);
    }
  }
  return { replies, threads, refusals };
}

async function readPages(first: Page, signal: AbortSignal, enough?: (entries: Entry[]) => boolean): Promise<Entry[]> {
  let { entries, next } = first;
  while (next && !enough?.(entries)) {
    const page = await afterAnyWait(next, signal);
    entries = entries.concat(page.entries);
    next = page.next;
  }
  return entries;
}

/** A long backlog may meet the rate limit. Starting it over would meet the limit again, at the same place. */
async function afterAnyWait(request: () => Promise<Page>, signal: AbortSignal): Promise<Page> {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof ReadFailure) || error.wait === undefined || error.wait > 2 * MINUTE) throw error;
    await sleep(error.wait, undefined, { signal });
    return request();
  }
}

/** `since` moves past what is forgotten, so that none of it can be read again. */
function forgetOldThreads(cursor: Cursor): Cursor {
  const threads = Object.entries(cursor.threads).sort(([, a], [, b]) => compare(b, a));
  const [, since = cursor.since] = threads[KEPT_THREADS] ?? [];
  return { ...cursor, since, threads: Object.fromEntries(threads.slice(0, KEPT_THREADS)) };
}

export function compare(a: string, b: string): number {
  return Number(BigInt(a.replace(".", "")) - BigInt(b.replace(".", "")));
}

export function lastOf(entries: { id: string }[], atLeast: string): string {
  return entries.reduce((last, { id }) => (compare(id, last) > 0 ? id : last), atLeast);
}
