import type { AgentView, Stopped } from "./runtime.ts";

/** What a stop comes to when the look found no one agent. */
export function notStopped({ state, detail }: AgentView): Stopped {
  return { outcome: state === "gone" || state === "down" ? "absent" : "left", detail };
}
