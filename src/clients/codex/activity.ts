import * as z from "zod/mini";
import { CLIENT_VARIABLES } from "../../settings/names.ts";
import { parseJson } from "../../system/json.ts";
import { variableOf } from "../../system/process/list.ts";
import type { Activity, ActivityReader, Outcome } from "../activity.ts";
import { timestamp } from "../endings.ts";

/** Reads the `response_item` rows, since a command becomes a completed item only when it ends. */
export const activity: ActivityReader = {
  signs: ['"response_item"', '"task_started"'],
  activityOf(json): Activity[] {
    const row = rowSchema.safeParse(json).data;
    if (!row) return [];
    const { timestamp: at, payload } = row;
    switch (payload.type) {
      case "task_started":
        return [{ at, type: "prompt" }];
      case "function_call":
      case "custom_tool_call": {
        // How long it waits for an answer does not make it another call.
        const input = (payload.arguments || payload.input).replace(/yield_time_ms"?\s*:\s*\d+/g, "");
        return [{ at, type: "call", id: payload.call_id, tool: payload.name, subject: subjectOf(input), input }];
      }
      case "function_call_output":
      case "custom_tool_call_output": {
        const { output } = payload;
        const text = typeof output === "string" ? output : output.map((part) => part.text).join("\n");
        return [{ at, type: "result", id: payload.call_id, outcome: outcomeOf(text) }];
      }
      default:
        return payload.role === "developer" ? [] : [{ at, type: "words" }];
    }
  },
  isCommand: (pid, session) => variableOf(pid, CLIENT_VARIABLES.codex.session) === session.id,
};

const word = z.catch(z.string(), "");
const rowSchema = z.object({
  type: z.enum(["response_item", "event_msg"]),
  timestamp,
  payload: z.object({
    type: word,
    role: word,
    call_id: word,
    name: word,
    arguments: word,
    input: word,
    output: z.catch(z.union([z.string(), z.array(z.object({ text: word }))]), ""),
  }),
});

/** The command line, from a call's JSON or from the JavaScript in which newer models make their calls. */
export function subjectOf(input: string): string {
  return word.parse(parseJson(/\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")/.exec(input)?.[1] ?? ""));
}

/** A result has no field for how it went. A command's has lines before its output, or is JSON if JavaScript ran it. */
export function outcomeOf(text: string): Outcome {
  const [head = "", output = ""] = text.split(/^Output:\n/m, 2);
  const refused = /^(Command blocked|Script failed|failed to|unsupported call|\w+ (verification )?failed)/;
  if (refused.test(head) || /^(Process exited with code|Exit code:) -?[1-9]/m.test(head)) return "failed";
  if (/^(Process|Script) running with/m.test(head)) return output.trim() ? "running" : "unchanged";
  const result = commandResultSchema.safeParse(parseJson(output)).data;
  if (result?.session_id) return result.output ? "running" : "unchanged";
  return result?.exit_code ? "failed" : "done";
}

const commandResultSchema = z.object({
  chunk_id: z.string(),
  exit_code: z.optional(z.number()),
  session_id: z.optional(z.number()),
  output: word,
});
