import * as z from "zod/mini";
import type { Client } from "../agent/hooks/input.ts";
import type { TurnFailure } from "../state/sessions.ts";
import { linesBackwards } from "../system/files/files.ts";
import { parseJson } from "../system/text.ts";

/** How a turn ended, by its transcript. Neither client runs a hook after Esc, and Codex runs none after a failure. */
export type Ending = { at: number } & (
  | { type: "stop" | "interrupt" }
  | { type: "failure"; kind: TurnFailure["kind"]; said: string }
);

/** An ending is among a transcript's last rows, or the turn has gone on. */
const ROWS = 100;

/** The last ending recorded at or after `since`. */
export function lastEnding(client: Client, path: string, since: number): Ending | undefined {
  let rows = 0;
  for (const line of linesBackwards(path)) {
    if (++rows > ROWS) break;
    const ending = (client === "claude" ? claudeEnding : codexEnding)(line);
    if (ending) return ending.at >= since ? ending : undefined;
    // The model has answered since, as it does after a compaction.
    if (line.includes('"type":"assistant"')) break;
  }
  return undefined;
}

/** Classifies by the client's error code, since the wording keeps changing. */
export function failureKind(code: string): TurnFailure["kind"] {
  if (/rate_?limit|usage_?limit|\b429\b/i.test(code)) return "plan-limit";
  return /auth|billing|quota|\b40[123]\b/i.test(code) ? "refused" : "failed-turn";
}

const timestamp = z.pipe(z.pipe(z.string(), z.transform(Date.parse)), z.number());

const claudeRow = z.object({
  type: z.string(),
  timestamp,
  isSidechain: z.optional(z.boolean()),
  isApiErrorMessage: z.optional(z.boolean()),
  error: z.catch(z.string(), ""),
  message: z.optional(
    z.object({ content: z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))]) }),
  ),
});

function claudeEnding(line: string): Ending | undefined {
  if (!/Request interrupted by user|isApiErrorMessage/.test(line)) return undefined;
  const row = claudeRow.safeParse(parseJson(line)).data;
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
  if (row.isApiErrorMessage) return { type: "failure", kind: failureKind(row.error), said, at };
  return undefined;
}

const codexRow = z.object({
  type: z.literal("event_msg"),
  timestamp,
  payload: z.object({
    type: z.enum(["task_complete", "turn_aborted"]),
    error: z.nullish(z.object({ message: z.catch(z.string(), ""), codex_error_info: z.optional(z.unknown()) })),
  }),
});

function codexEnding(line: string): Ending | undefined {
  if (!/task_complete|turn_aborted/.test(line)) return undefined;
  const row = codexRow.safeParse(parseJson(line)).data;
  if (!row) return undefined;
  const { timestamp: at, payload } = row;
  if (!payload.error) return { type: payload.type === "turn_aborted" ? "interrupt" : "stop", at };
  const { message, codex_error_info: code } = payload.error;
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  return { type: "failure", kind: failureKind(`${JSON.stringify(code)} ${status}`), said: message, at };
}
