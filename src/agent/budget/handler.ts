import { forgetCutOff, hasBudget } from "../../state/budget.ts";
import type { Handler } from "../hooks/dispatch.ts";
import { seeEveryCall } from "../reground/pending-packs.ts";

/** Holds the loop's session, and its subagents, to the budget. Any other session is left alone. */
export const budgetHandler: Handler = async (event) => {
  const { bot, role, input } = event;
  if (!bot) return undefined;
  seeEveryCall(bot, hasBudget(bot.settings));
  // A restarted agent becomes the loop only at its first cycle, which must not inherit the old one's stopped turn.
  if (role === "unclaimed" && input.hook_event_name === "UserPromptSubmit") await forgetCutOff(bot);
  if (role !== "loop" || !hasBudget(bot.settings)) return undefined;
  if (input.hook_event_name === "PreToolUse") return (await import("./enforce.ts")).judgeCall(bot, event);
  if (input.hook_event_name === "UserPromptSubmit") return (await import("./enforce.ts")).judgePrompt(bot, event);
  return undefined;
};
