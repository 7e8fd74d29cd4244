import { readlinkSync } from "node:fs";
import * as z from "zod/mini";
import { readProc, variableOf } from "../../system/process/list.ts";
import type { Activity, ActivityReader } from "../activity.ts";
import { timestamp } from "../endings.ts";

export const activity: ActivityReader = {
  signs: ['"type":"user"', '"type":"assistant"'],
  activityOf(json) {
    const row = rowSchema.safeParse(json).data;
    if (!row) return [];
    const { timestamp: at, message, toolUseResult } = row;
    const blocks = typeof message.content === "string" ? [] : message.content;
    const tools = blocks.flatMap((block): Activity[] => {
      if (block.type === "tool_use") return [{ at, type: "call", ...callOf(block) }];
      if (block.type !== "tool_result") return [];
      const outcome = block.is_error ? "failed" : toolUseResult ? "running" : "done";
      return [{ at, type: "result", id: block.tool_use_id, outcome }];
    });
    return tools.length > 0 ? tools : [{ at, type: row.type === "user" && !row.isMeta ? "prompt" : "words" }];
  },
  isCommand(pid, session) {
    if (variableOf(pid, "CLAUDE_PID") !== String(session.pid)) return false;
    // A hook is also told the project's folder. Some users set that variable for commands too, which print to a task's file.
    return (
      !variableOf(pid, "CLAUDE_PROJECT_DIR") || /\/tasks\/[^/]+\.output$/.test(readProc(`${pid}/fd/1`, readlinkSync))
    );
  },
};

const flag = z.catch(z.boolean(), false);
const word = z.catch(z.string(), "");
const blockSchema = z.object({
  type: word,
  id: word,
  name: word,
  input: z.catch(z.record(z.string(), z.unknown()), {}),
  tool_use_id: word,
  is_error: flag,
});
const rowSchema = z.object({
  type: z.enum(["user", "assistant"]),
  timestamp,
  isMeta: flag,
  message: z.object({ content: z.union([z.string(), z.array(blockSchema)]) }),
  toolUseResult: z.catch(z.optional(z.object({ backgroundTaskId: z.string() })), undefined),
});

function callOf({ id, name: tool, input }: z.output<typeof blockSchema>) {
  // The model words its description anew at each try.
  const { description, ...asked } = input;
  const subject = word.parse(input.command ?? input.file_path ?? input.url ?? description);
  return { id, tool, subject, input: JSON.stringify(asked) };
}
