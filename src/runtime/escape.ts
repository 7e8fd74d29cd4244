import { pollUntil } from "../system/poll.ts";
import { SECOND } from "../system/time.ts";
import type { AgentView } from "./runtime.ts";
import { viewOfError } from "./views.ts";

/** The parts of an Esc that differ between runtimes. A key press may throw. */
export interface Keyboard {
  look(): Promise<AgentView> | AgentView;
  escape(): Promise<void> | void;
  /** Ctrl-U, which deletes one row of the input box. */
  deleteRow(): Promise<void> | void;
}

/** For how long a busy client may show an empty box before the prompt is back in it. */
const REDRAW = SECOND;

/** Presses Esc once, and waits for the agent to be no longer as `applies` says. */
export async function escapeWith(
  keyboard: Keyboard,
  applies: (view: AgentView) => boolean,
  limit: number,
): Promise<AgentView> {
  // The client may say that its turn is over before it has redrawn its screen.
  const hasSettled = (view: AgentView) => !applies(view) && view.state !== "unknown";
  async function deleteRow() {
    await keyboard.deleteRow();
    return keyboard.look();
  }
  try {
    await keyboard.escape();
    const look = () => keyboard.look();
    const settled = await pollUntil(look, hasSettled, limit);
    const hasDraft = ({ state }: AgentView) => state === "draft";
    const after = settled.state === "idle" ? await pollUntil(look, hasDraft, Math.min(limit, REDRAW)) : settled;
    // Before the model's first word, Esc puts the prompt back into the box. Any other text is a person's, and stays.
    return after.onlyPrompt ? await pollUntil(deleteRow, ({ state }) => state !== "draft", limit) : after;
  } catch (error) {
    return viewOfError(error);
  }
}
