import type { Settings } from "../settings/schema.ts";
import type { Finding } from "./finding.ts";

export const DID_NOT_HEAL = "Open the agent's terminal and see what it shows.";
/** It is followed by when the limit resets. A restart before then would only bring the menu back. */
export const AT_LIMIT_MENU =
  "The limit's menu needs a person: open the agent's terminal and press Esc. Only then can it be prompted";

const LOOK = 'Reply "screen" to see what the agent shows';
const LOOK_OR_RESTART = `${LOOK}, or "restart" to start it again.`;

/** By cause. A trouble that is not here takes a person on the host. */
const REPLIES: Record<string, string> = {
  dialog: `${LOOK}, then "interrupt" to refuse the dialog. It can be accepted only at the terminal.`,
  draft: `${LOOK}, or "restart" to start it again, which discards the text in its input box.`,
  gone: 'Reply "restart" to start the agent.',
  down: 'Reply "restart" to start the runtime and the agent.',
  "restart-limit": 'Reply "restart" to try once more. If it exits again, find out why on the host.',
  unknown: LOOK_OR_RESTART,
  unanswered: `${LOOK}, "nudge" to prompt it again, or "restart" to start it again.`,
  silent: `${LOOK}, "interrupt" to end its turn, or "restart" to start it again.`,
  stalled: `${LOOK}, "interrupt" to end its turn, or "restart" if no turn is running.`,
  refused: `Put the agent's login, account, credit or model right, then reply "nudge".`,
  "failed-turn": `${LOOK}, and check the model's service. Reply "nudge" to try again at once.`,
  "usage-unknown": 'Reply "usage" to see what is known.',
};

/** The next step as a message gives it: a reply, where an operator can send one that helps. Advice to wait stands. */
export function adviceToSend(
  { chat }: Settings,
  { cause, healsBy, advice }: Pick<Finding, "cause" | "healsBy" | "advice">,
): string {
  if (chat.operators.length === 0) return advice;
  if (advice === DID_NOT_HEAL) return LOOK_OR_RESTART;
  if (advice.startsWith(AT_LIMIT_MENU)) {
    return advice.replace(AT_LIMIT_MENU, `The limit's menu keeps prompts from the agent. Reply "restart"`);
  }
  return healsBy === undefined ? (REPLIES[cause] ?? advice) : advice;
}
