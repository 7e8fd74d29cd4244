import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { storedTime } from "../../state/stored-time.ts";
import { ifPresent } from "../../system/files/files.ts";
import type { UsageFormat } from "../client.ts";

const count = z.number().check(z.gte(0));

const answerSchema = z.object({ type: z.literal("assistant"), timestamp: storedTime, message: z.unknown() });
const messageSchema = z.object({
  id: z.string(),
  usage: z.object({
    input_tokens: count,
    cache_creation_input_tokens: z.nullish(count),
    cache_read_input_tokens: z.nullish(count),
    output_tokens: count,
  }),
});
const compactionSchema = z.object({
  subtype: z.literal("compact_boundary"),
  compactMetadata: z.catch(z.optional(z.object({ postTokens: count })), undefined),
});

export const usage: UsageFormat = {
  signs: ['"type":"assistant"', '"compact_boundary"'],
  usageOf(row) {
    const answer = answerSchema.safeParse(row).data;
    if (!answer) {
      const compaction = compactionSchema.safeParse(row).data;
      return compaction && { type: "context", size: compaction.compactMetadata?.postTokens ?? 0 };
    }
    const message = messageSchema.safeParse(answer.message).data;
    if (!message) return { type: "uncounted", at: answer.timestamp };
    const tokens = {
      input: message.usage.input_tokens,
      cache_write: message.usage.cache_creation_input_tokens ?? 0,
      cache_read: message.usage.cache_read_input_tokens ?? 0,
      output: message.usage.output_tokens,
    };
    return { type: "message", id: message.id, at: answer.timestamp, tokens };
  },
  subagentFiles(path) {
    const folder = join(path.replace(/\.jsonl$/, ""), "subagents");
    const names = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
    return names.filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
  },
};
