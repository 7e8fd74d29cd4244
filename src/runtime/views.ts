import { codeOf, messageOf } from "../system/fault.ts";
import type { AgentState, AgentView, Stopped } from "./runtime.ts";

export const DOING = {
  idle: "is idle",
  working: "is working",
  launching: "is starting",
  dialog: "is at a dialog",
  draft: "has an unsent draft",
  unknown: "shows neither a prompt nor a dialog that opsbot-core recognises",
} satisfies Partial<Record<AgentState, string>>;

export const HOLDING_PROMPT = "has the loop prompt in its input box";

export function viewOfError(error: unknown): AgentView {
  return { state: codeOf(error) === "down" ? "down" : "unreachable", detail: messageOf(error) };
}

/** No runtime escapes what it pastes, so a control character could end the paste and act as a key. */
export function controlCharacterFault(text: string): AgentView | undefined {
  return /(?![\n\t])\p{Cc}/u.test(text)
    ? { state: "unknown", detail: "the prompt holds a control character" }
    : undefined;
}

/** What a stop comes to when the look found no one agent. */
export function notStopped({ state, detail }: AgentView): Stopped {
  return { outcome: state === "gone" || state === "down" ? "absent" : "left", detail };
}
