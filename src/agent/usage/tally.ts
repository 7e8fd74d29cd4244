import * as z from "zod/mini";
import { addTokens, NO_TOKENS, type Tokens, tokensBy, totalOf } from "../../clients/tokens.ts";
import { CLIENT_NAMES } from "../../settings/names.ts";
import { stateFile } from "../../state/store/state-file.ts";
import { wallClock } from "../../system/zone.ts";

const tokensSchema = z.object({
  input: z.number(),
  cache_write: z.number(),
  cache_read: z.number(),
  output: z.number(),
});

const messageSchema = z.object({ id: z.string(), at: z.number(), tokens: tokensSchema });

export const cycleSchema = z.object({
  serial: z.number(),
  began: z.number(),
  /** When `cycle end` closed it. */
  ended: z.optional(z.number()),
  /** The time whose tokens are this cycle's: from the start of its turn, and once that has stopped, to its end. */
  from: z.number(),
  to: z.optional(z.number()),
  tokens: tokensSchema,
  items: z.array(z.object({ key: z.string(), input: z.string(), text: z.string() })),
});

const sourceSchema = z.object({
  client: z.enum(CLIENT_NAMES),
  path: z.string(),
  process: z.optional(z.string()),
  /** What the session spent before this time was not the loop's. */
  from: z.number(),
  /** When `/clear` made it the loop's. It has no file until its first prompt. */
  cleared: z.optional(z.number()),
  /** How far the transcript and those of its subagents have been read, by path. */
  cursors: z.record(z.string(), z.object({ offset: z.number(), mark: z.string() })),
  context: z.optional(z.number()),
  /** Whether any of its rows has given the tokens of a message. */
  hasCounts: z.optional(z.boolean()),
});

const gapSchema = z.object({ from: z.number(), to: z.number(), why: z.string() });

const schema = z.object({
  /** The transcript that is being counted. */
  source: z.optional(sourceSchema),
  /** Nothing is known of the time before this. */
  since: z.optional(z.number()),
  /** By date, in the bot's time zone. */
  days: z.record(z.string(), tokensSchema),
  /** The latest cycle. Earlier ones are in the cycle history. */
  cycle: z.optional(cycleSchema),
  /** The latest messages, oldest first. A message may fill several rows, and a fork copies them. */
  recent: z.array(messageSchema),
  /** The time of the newest message that has left `recent`. */
  forgotten: z.optional(z.number()),
  /** The times whose tokens could not be counted. */
  gaps: z.array(gapSchema),
});

export type Tally = z.output<typeof schema>;
export type Source = z.output<typeof sourceSchema>;
export type Message = z.output<typeof messageSchema>;
export type CycleUsage = z.output<typeof cycleSchema>;
export type Gap = z.output<typeof gapSchema>;

/** All that has been counted of the loop's transcripts. */
export const tallyFile = stateFile("usage.json", schema, { days: {}, recent: [], gaps: [] });

const RECENT_MESSAGES = 200;
export const KEPT_DAYS = 400;

export const dateOf = (time: number, zone: string): string => wallClock(time, zone).toISOString().slice(0, 10);

/** Adds messages to their day and cycle. One that is known already adds only what its counts have grown by. */
export function withMessages(tally: Tally, messages: readonly Message[], zone: string): Tally {
  const known = new Map(tally.recent.map((message) => [message.id, message]));
  const days = { ...tally.days };
  let { cycle, since } = tally;
  for (const { id, ...row } of messages) {
    const { at, tokens: before } = known.get(id) ?? { at: row.at, tokens: NO_TOKENS };
    const growth = tokensBy((kind) => Math.max(0, row.tokens[kind] - before[kind]));
    if (totalOf(growth) === 0) continue;
    known.set(id, { id, at, tokens: addTokens(before, growth) });
    const date = dateOf(at, zone);
    days[date] = addTokens(days[date] ?? NO_TOKENS, growth);
    since = Math.min(since ?? at, at);
    if (cycle && at >= cycle.from && at <= (cycle.to ?? at))
      cycle = { ...cycle, tokens: addTokens(cycle.tokens, growth) };
  }
  const all = [...known.values()].sort((one, other) => one.at - other.at);
  return {
    ...tally,
    since,
    days: Object.fromEntries(Object.entries(days).slice(-KEPT_DAYS)),
    cycle,
    recent: all.slice(-RECENT_MESSAGES),
    forgotten: all.at(-RECENT_MESSAGES - 1)?.at ?? tally.forgotten,
  };
}

export function recentTokens({ recent }: Tally, from: number): Tokens {
  return recent.filter(({ at }) => at >= from).reduce((sum, { tokens }) => addTokens(sum, tokens), NO_TOKENS);
}
