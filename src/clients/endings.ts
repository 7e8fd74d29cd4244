import * as z from "zod/mini";
import type { TurnFailure } from "../state/sessions.ts";

/** How a turn ended, by its transcript. No client runs a hook after Esc, and some run none after a failure. */
export type Ending = { at: number } & (
  | { type: "stop" | "interrupt" }
  | { type: "failure"; kind: TurnFailure["kind"]; said: string }
);

/** The codes of what only a person can put right: a login, an account, its credit, or the choice of a model. */
const REFUSAL_CODE =
  /auth|credential|billing|quota|on_hold|verification|spend_limit|session_budget|model_not_found|\b40[1-4]\b/i;
/** The same troubles, where a client gives them the code of a usage limit or of any bad request. */
const REFUSAL_WORDS =
  /quota exceeded|out of (usage )?credits|spend (cap|limit)|to use codex with your|organization has been disabled|model is not supported/i;
const LIMIT_CODE = /\brate_?limit\b|usage_?limit/i;
/** Claude Code gives a busy server the code of a usage limit. */
const THROTTLE_WORDS = /not your usage limit|experiencing high (load|demand)|temporary capacity/i;
/** A limit that names its end passes by itself, whatever else it offers. */
const ENDS = /\bresets\b|try again (at|in)|regain access on/i;

/** Classifies by the client's error code. The wording keeps changing, so it decides only where one code has several meanings. */
export function failureKind(code: string, said: string): TurnFailure["kind"] {
  if (REFUSAL_CODE.test(code) || (REFUSAL_WORDS.test(said) && !ENDS.test(said))) return "refused";
  if (THROTTLE_WORDS.test(said)) return "failed-turn";
  return LIMIT_CODE.test(code) || /\bAPI usage limits\b/.test(said) ? "plan-limit" : "failed-turn";
}

export const timestamp = z.pipe(z.pipe(z.string(), z.transform(Date.parse)), z.number());
