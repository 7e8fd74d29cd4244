import * as z from "zod/mini";
import type { TurnFailure } from "../state/sessions.ts";

/** How a turn ended, by its transcript. No client runs a hook after Esc, and some run none after a failure. */
export type Ending = { at: number } & (
  | { type: "stop" | "interrupt" }
  | { type: "failure"; kind: TurnFailure["kind"]; said: string }
);

/** Classifies by the client's error code, since the wording keeps changing. */
export function failureKind(code: string): TurnFailure["kind"] {
  if (/rate_?limit|usage_?limit|\b429\b/i.test(code)) return "plan-limit";
  return /auth|billing|quota|\b40[123]\b/i.test(code) ? "refused" : "failed-turn";
}

export const timestamp = z.pipe(z.pipe(z.string(), z.transform(Date.parse)), z.number());
