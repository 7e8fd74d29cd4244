import * as z from "zod/mini";
import type { ClientName } from "../../settings/names.ts";
import { parseJson } from "../../system/json.ts";
import { lenient } from "../../system/lenient.ts";

/** The member of a hook entry that stands for the bot itself. Any other is a monitor's name. */
export const LOOP = "loop";

const text = lenient(z.string());

// Clients add and change fields freely.
const inputSchema = z.object({
  hook_event_name: text,
  session_id: text,
  transcript_path: text,
  cwd: text,
  /** Set in a subagent's calls. */
  agent_id: text,
  permission_mode: text,
  source: text,
  reason: text,
  prompt: text,
  tool_name: text,
  tool_input: lenient(z.record(z.string(), z.unknown())),
  error: text,
  last_assistant_message: text,
  stop_hook_active: lenient(z.boolean()),
  background_tasks: lenient(z.array(z.unknown())),
  session_crons: lenient(z.array(z.object({ prompt: text, next_fire_at: lenient(z.number()) }))),
});

/** What a client writes to a hook's stdin. */
export type HookInput = z.output<typeof inputSchema>;

export interface Hook {
  client: ClientName;
  input: HookInput;
  /** The client's, or empty where it gives none. */
  pid: string;
}

export function parseHookInput(json: string): HookInput | undefined {
  return inputSchema.safeParse(parseJson(json)).data;
}
