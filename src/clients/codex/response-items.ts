// Older versions of Codex record no completed items, but only what went to and from the model.
import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import type { TranscriptEvent, TranscriptFormat } from "../client.ts";
import { outcomeOf, subjectOf } from "./activity.ts";

export const responseItems: NonNullable<TranscriptFormat["older"]> = {
  /** Where there are completed items, the prompt's comes before the model's first step. */
  isUsedIn(rows) {
    for (const row of rows) {
      if (completedSchema.safeParse(row).success) return false;
      const item = rowSchema.safeParse(row).data?.payload;
      if (item && (item.role === "assistant" || item.call_id)) return true;
    }
    return false;
  },
  signs: ['"response_item"', '"session_meta"'],
  eventsOf(json) {
    const item = rowSchema.safeParse(json).data?.payload;
    if (!item) return [];
    if (item.type.endsWith("_call")) return callEvents(item);
    if (item.type.endsWith("_call_output")) {
      const text = typeof item.output === "string" ? item.output : textOf(item.output);
      return [{ type: "result", id: item.call_id, text, failed: outcomeOf(text) === "failed" }];
    }
    const text = textOf(item.content.filter((part) => item.role !== "user" || !INJECTED.test(part.text)));
    if (text && item.role === "user") return [{ type: "prompt", text, automatic: false }];
    return text && item.role === "assistant" ? [{ type: "answer", text }] : [];
  },
};

/** What Codex itself puts in a user's row. */
const INJECTED =
  /^\s*(# AGENTS\.md instructions|<\/?(environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|hook_prompt|skill|image)\b)/;

const word = z.catch(z.string(), "");
export const partsSchema = z.array(z.object({ type: word, text: word }));
const completedSchema = z.object({
  payload: z.object({ type: z.literal("item_completed"), item: z.object({ type: z.literal("UserMessage") }) }),
});
const rowSchema = z.object({
  type: z.literal("response_item"),
  payload: z.object({
    type: word,
    role: word,
    content: z.catch(partsSchema, []),
    call_id: word,
    name: word,
    arguments: word,
    input: word,
    output: z.catch(z.union([z.string(), partsSchema]), ""),
  }),
});
const shellSchema = z.object({ command: z.union([z.string(), z.array(z.string())]) });

export function textOf(parts: z.output<typeof partsSchema>): string {
  return parts.flatMap(({ type, text }) => (/image/i.test(type) ? "[image, not shown]" : text || [])).join("\n");
}

/** A command's words as one line, without the `bash -lc` around it. */
export function commandLineOf(words: readonly string[]): string {
  return words.slice(/^-l?c$/.test(words[1] ?? "") ? 2 : 0).join(" ");
}

function callEvents({ call_id: id, name: tool, ...item }: z.output<typeof rowSchema>["payload"]): TranscriptEvent[] {
  const input = item.arguments || item.input;
  const command = commandLineOf([shellSchema.safeParse(parseJson(input)).data?.command ?? subjectOf(input)].flat());
  const [, ...files] = (command || input).split(/^\*\*\* (?:Add|Update|Delete) File: /m);
  const edits = files.map((text): TranscriptEvent => {
    const [subject = "", ...lines] = text.split("\n");
    return { type: "call", id, kind: "edit", tool: "apply_patch", subject, detail: lines.join("\n") };
  });
  if (edits.length > 0) return edits;
  return [
    { type: "call", id, kind: command ? "command" : "other", tool, subject: command, detail: command ? "" : input },
  ];
}
