import { join } from "node:path";
import * as z from "zod/mini";
import { storedTime } from "../../state/stored-time.ts";
import { listFolder, readStart, statIfPresent } from "../../system/files/files.ts";
import { DAY } from "../../system/time.ts";
import type { UsageFormat } from "../client.ts";

const count = z.number().check(z.gte(0));

const recordSchema = z.object({ type: z.literal("token_usage_record"), timestamp: storedTime, payload: z.unknown() });
const responseSchema = z.object({
  response_id: z.string(),
  usage: z.object({
    input_tokens: count,
    cached_input_tokens: z._default(count, 0),
    cache_write_input_tokens: z._default(count, 0),
    output_tokens: count,
  }),
});
const contextSchema = z.object({
  payload: z.object({
    type: z.literal("token_count"),
    info: z.object({ last_token_usage: z.object({ total_tokens: count }) }),
  }),
});

/** A rollout names its session within this many bytes. A subagent's names that of the agent at the top. */
const OPENING_BYTES = 1024;

export const usage: UsageFormat = {
  signs: ['"token_usage_record"', '"token_count"'],
  usageOf(row) {
    const record = recordSchema.safeParse(row).data;
    if (!record) {
      const context = contextSchema.safeParse(row).data;
      return context && { type: "context", size: context.payload.info.last_token_usage.total_tokens };
    }
    const response = responseSchema.safeParse(record.payload).data;
    if (!response) return { type: "uncounted", at: record.timestamp };
    const { cached_input_tokens: cache_read, cache_write_input_tokens: cache_write } = response.usage;
    // Codex's input count includes what was cached, and its output count the reasoning.
    const input = Math.max(0, response.usage.input_tokens - cache_read - cache_write);
    const tokens = { input, cache_write, cache_read, output: response.usage.output_tokens };
    return { type: "message", id: response.response_id, at: record.timestamp, tokens };
  },
  subagentFiles(path, since) {
    const [, sessions, id] = /^(.*)\/\d{4}\/\d\d\/\d\d\/rollout-.*-(.{36})\.jsonl$/.exec(path) ?? [];
    if (!sessions) return [];
    const isOurs = (file: string) =>
      (statIfPresent(file)?.mtimeMs ?? 0) >= since && readStart(file, OPENING_BYTES).includes(`"session_id":"${id}"`);
    return rolloutsSince(sessions, since).filter((file) => file !== path && isOurs(file));
  },
};

/** A rollout is filed under the local day on which it began, which may be the day before that in UTC. */
function rolloutsSince(sessions: string, since: number): string[] {
  const first = join(sessions, new Date(since - DAY).toISOString().slice(0, 10).replaceAll("-", "/"));
  const inside = (folder: string) =>
    listFolder(folder)
      .map((name) => join(folder, name))
      .filter((path) => path >= first.slice(0, path.length));
  const files = inside(sessions).flatMap(inside).flatMap(inside).flatMap(inside);
  return files.filter((file) => file.endsWith(".jsonl"));
}
