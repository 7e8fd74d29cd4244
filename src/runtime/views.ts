import { readLimitScreen } from "../clients/usage-limit.ts";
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

/** Adds to a view what the screen shows of a usage limit. */
export function withLimitShown(view: AgentView, capture: string): AgentView {
  const limit = readLimitScreen(capture);
  if (limit === "menu" && view.state === "dialog")
    return { ...view, limit, detail: `${view.detail}: the menu of a usage limit` };
  return limit === "waiting" && view.state === "idle" ? { ...view, limit } : view;
}

export const isWorking = ({ state }: AgentView) => state === "working";
export const isAtLimitMenu = ({ limit }: AgentView) => limit === "menu";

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
