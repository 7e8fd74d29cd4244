import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import type { TranscriptEvent, TranscriptFormat } from "../client.ts";
import { type Ending, failureKind, timestamp } from "../endings.ts";
import { commandLineOf, partsSchema, responseItems, textOf } from "./response-items.ts";

/** Reads completed items where there are any, since the `response_item` rows mix what the user said with injected context. */
export const transcript: TranscriptFormat = {
  signs: ['"event_msg"', '"forked_from_id"'],
  eventsOf(json) {
    if (metaSchema.safeParse(json).data?.payload.forked_from_id) {
      return [{ type: "note", text: "This session is a fork. The turns before the fork are not shown." }];
    }
    const payload = eventSchema.safeParse(json).data?.payload;
    if (payload?.type === "item_completed") return itemEvents(payload.item);
    if (payload?.type === "turn_aborted") return [{ type: "note", text: "The user interrupted." }];
    return payload ? [{ type: "note", text: `The turn failed: ${payload.error.message}` }] : [];
  },
  originOf(json) {
    const payload = metaSchema.safeParse(json).data?.payload;
    return payload && { session: payload.id, cwd: payload.cwd, parent: payload.forked_from_id || undefined };
  },
  ownerOf: (json) => ownerSchema.safeParse(json).data?.payload.thread_id ?? metaSchema.safeParse(json).data?.payload.id,
  older: responseItems,
  endingOf,
};

const word = z.catch(z.string(), "");
const metaSchema = z.object({
  type: z.literal("session_meta"),
  payload: z.object({ id: z.string(), cwd: z.string(), forked_from_id: word }),
});
const ownerSchema = z.object({ payload: z.object({ thread_id: z.string() }) });
const itemSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["UserMessage", "AgentMessage"]), content: partsSchema }),
  z.object({
    type: z.literal("CommandExecution"),
    id: word,
    command: z.array(z.string()),
    aggregated_output: word,
    status: word,
  }),
  z.object({
    type: z.literal("FileChange"),
    id: word,
    changes: z.record(z.string(), z.object({ content: word, unified_diff: word })),
    status: word,
    stderr: word,
  }),
  z.object({ type: z.literal("ContextCompaction") }),
]);
const eventSchema = z.object({
  type: z.literal("event_msg"),
  payload: z.discriminatedUnion("type", [
    z.object({ type: z.literal("item_completed"), item: itemSchema }),
    z.object({ type: z.literal("task_complete"), error: z.object({ message: word }) }),
    z.object({ type: z.literal("turn_aborted") }),
  ]),
});

function itemEvents(item: z.output<typeof itemSchema>): TranscriptEvent[] {
  if (item.type === "ContextCompaction") return [{ type: "note", text: "The client compacted the conversation." }];
  if (item.type === "CommandExecution") {
    const { id, command, aggregated_output: text, status } = item;
    const subject = commandLineOf(command);
    return [
      { type: "call", id, kind: "command", tool: "shell", subject, detail: "" },
      { type: "result", id, text, failed: status !== "completed" },
    ];
  }
  if (item.type === "FileChange") {
    const { id, changes, status, stderr } = item;
    const calls = Object.entries(changes).map(([subject, { content, unified_diff }]): TranscriptEvent => {
      return { type: "call", id, kind: "edit", tool: "apply_patch", subject, detail: unified_diff || content };
    });
    return status === "completed" ? calls : [...calls, { type: "result", id, text: stderr, failed: true }];
  }
  const text = textOf(item.content);
  return [item.type === "UserMessage" ? { type: "prompt", text, automatic: false } : { type: "answer", text }];
}

const endingSchema = z.object({
  type: z.literal("event_msg"),
  timestamp,
  payload: z.object({
    type: z.enum(["task_complete", "turn_aborted"]),
    error: z.nullish(z.object({ message: z.catch(z.string(), ""), codex_error_info: z.optional(z.unknown()) })),
  }),
});

function endingOf(line: string): Ending | undefined {
  if (!/task_complete|turn_aborted/.test(line)) return undefined;
  const row = endingSchema.safeParse(parseJson(line)).data;
  if (!row) return undefined;
  const { timestamp: at, payload } = row;
  if (!payload.error) return { type: payload.type === "turn_aborted" ? "interrupt" : "stop", at };
  const { message, codex_error_info: code } = payload.error;
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  return { type: "failure", kind: failureKind(`${JSON.stringify(code)} ${status}`, message), said: message, at };
}
