import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import type { TranscriptEvent, TranscriptFormat } from "../client.ts";
import { type Ending, failureKind, timestamp } from "../endings.ts";

export const transcript: TranscriptFormat = {
  signs: ['"user"', '"assistant"', '"queued_command"'],
  eventsOf(json) {
    const row = rowSchema.safeParse(json).data;
    if (!row || row.isSidechain) return [];
    if (row.type === "attachment") return promptEvents(textOf(row.attachment.prompt), false);
    const { content } = row.message;
    const text = textOf(content);
    if (row.isCompactSummary) return [{ type: "note", text: `The client compacted the conversation to: ${text}` }];
    if (row.isApiErrorMessage) return [{ type: "note", text: `The turn failed: ${text}` }];
    const tools = typeof content === "string" ? [] : content.flatMap(toolEvents);
    if (row.type === "assistant") return text ? [{ type: "answer", text }, ...tools] : tools;
    const scheduled = row.turnOrigin === "scheduled";
    return tools.length > 0 || (row.isMeta && !scheduled) ? tools : promptEvents(text, scheduled);
  },
  originOf(json) {
    const row = originSchema.safeParse(json).data;
    return row && !row.isSidechain ? { session: row.sessionId, cwd: row.cwd } : undefined;
  },
  ownerOf: (json) => ownerSchema.safeParse(json).data?.sessionId,
  endingOf,
};

const flag = z.catch(z.boolean(), false);
const word = z.catch(z.string(), "");
const textSchema = z.union([z.string(), z.array(z.object({ type: word, text: word }))]);
const blockSchema = z.object({
  type: word,
  text: word,
  id: word,
  name: word,
  input: z.catch(z.record(z.string(), z.unknown()), {}),
  tool_use_id: word,
  content: z.catch(textSchema, ""),
  is_error: flag,
});
const rowSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.enum(["user", "assistant"]),
    isSidechain: flag,
    isMeta: flag,
    isCompactSummary: flag,
    isApiErrorMessage: flag,
    turnOrigin: word,
    message: z.object({ content: z.union([z.string(), z.array(blockSchema)]) }),
  }),
  // What the user types while the agent works.
  z.object({
    type: z.literal("attachment"),
    isSidechain: flag,
    attachment: z.object({ type: z.literal("queued_command"), prompt: textSchema }),
  }),
]);
const ownerSchema = z.object({ sessionId: z.string() });
const originSchema = z.object({ sessionId: z.string(), cwd: z.string(), isSidechain: flag });

const EDITORS = new Set(["Edit", "MultiEdit", "Write", "NotebookEdit"]);

function toolEvents(block: z.output<typeof blockSchema>): TranscriptEvent[] {
  if (block.type === "tool_result") {
    return [{ type: "result", id: block.tool_use_id, text: textOf(block.content), failed: block.is_error }];
  }
  if (block.type !== "tool_use") return [];
  const { id, name: tool, input } = block;
  const { command, file_path, notebook_path, path, ...rest } = input;
  const subject = word.parse(command ?? file_path ?? notebook_path ?? path);
  const kind = tool === "Bash" ? "command" : EDITORS.has(tool) ? "edit" : "other";
  const detail = Object.entries(rest).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return [{ type: "call", id, kind, tool, subject, detail: detail.join("\n") }];
}

function promptEvents(text: string, scheduled: boolean): TranscriptEvent[] {
  if (text.startsWith("[Request interrupted by user")) return [{ type: "note", text: "The user interrupted." }];
  // A command that the client answers itself, such as /compact, has its name first. One for the model has it second.
  if (!text || /^<(local-command-|command-name>|bash-|system-reminder>)/.test(text)) return [];
  const typed = text.startsWith("<command-message>")
    ? `${tagged(text, "command-name")} ${tagged(text, "command-args")}`
    : text.replace(/<\/?pasted_content\b[^<>]{0,200}>/g, "");
  return [{ type: "prompt", text: typed.trim(), automatic: scheduled || text.startsWith("<task-notification>") }];
}

function tagged(text: string, tag: string): string {
  return text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? "";
}

function textOf(content: z.output<typeof textSchema>): string {
  if (typeof content === "string") return content;
  return content
    .flatMap(({ type, text }) => (/^(image|document)$/.test(type) ? `[${type}, not shown]` : text || []))
    .join("\n");
}

const endingSchema = z.object({
  type: z.string(),
  timestamp,
  isSidechain: z.optional(z.boolean()),
  isApiErrorMessage: z.optional(z.boolean()),
  error: z.catch(z.string(), ""),
  message: z.optional(
    z.object({ content: z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))]) }),
  ),
});

function endingOf(line: string): Ending | undefined {
  if (!/Request interrupted by user|isApiErrorMessage/.test(line)) return undefined;
  const row = endingSchema.safeParse(parseJson(line)).data;
  if (!row || row.isSidechain) return undefined;
  const content = row.message?.content ?? "";
  const said =
    typeof content === "string"
      ? content
      : content
          .map(({ text }) => text ?? "")
          .join(" ")
          .trim();
  const at = row.timestamp;
  if (row.type === "user" && said.startsWith("[Request interrupted by user")) return { type: "interrupt", at };
  if (row.isApiErrorMessage) return { type: "failure", kind: failureKind(row.error, said), said, at };
  return undefined;
}
