import { failureKind } from "../../clients/endings.ts";
import { isLoopMessage } from "../../clients/loop-message.ts";
import { resetTime } from "../../clients/reset-time.ts";
import { isContinueAfterLimit } from "../../clients/usage-limit.ts";
import type { Bot } from "../../state/bot/open.ts";
import type { Session, TurnFailure } from "../../state/sessions.ts";
import { readSecrets, redact } from "../../system/secrets.ts";
import { oneLine } from "../../system/text.ts";
import type { Hook } from "./input.ts";
import type { TurnEvent } from "./turns.ts";

/** What a hook says of its session's turn, if anything. */
export function eventOf(bot: Bot, { input }: Hook, session: Session): TurnEvent | undefined {
  switch (input.hook_event_name) {
    case "SessionStart":
      return input.source === "startup" || input.source === "resume" ? { type: "launch" } : undefined;
    case "UserPromptSubmit":
      return { type: "prompt", byPerson: isFromPerson(input.prompt ?? "", bot.settings.loop.prompt, session) };
    case "Stop": {
      const wakes = input.session_crons?.map(({ next_fire_at, prompt }) => ({
        at: next_fire_at,
        prompt: barePrompt(prompt ?? ""),
      }));
      return { type: "stop", background: (input.background_tasks?.length ?? 0) > 0, wakes };
    }
    case "StopFailure":
      return failureEvent(
        bot,
        failureKind(input.error ?? "", input.last_assistant_message ?? ""),
        input.last_assistant_message || input.error || "",
        bot.now(),
      );
    case "SessionEnd":
      // The process lives on under another id, and keeps its wake.
      return input.reason === "clear" || input.reason === "resume" ? undefined : { type: "exit" };
    default:
      return undefined;
  }
}

export function failureEvent(bot: Bot, kind: TurnFailure["kind"], message: string, at: number): TurnEvent {
  const said = oneLine(redact(message, readSecrets(bot.settings.name))) || "the turn failed";
  return { type: "failure", kind, said, resets: kind === "plan-limit" ? resetTime(message, at) : undefined };
}

/** No field tells a person's prompt from a nudge, a wake-up or one of the client's own, so the text must. */
export function isFromPerson(prompt: string, loopPrompt: string, session?: Session): boolean {
  if (
    isTaskNotification(prompt) ||
    isLoopMessage(prompt) ||
    isContinueAfterLimit(prompt) ||
    /^\s*<<autonomous-loop/.test(prompt)
  )
    return false;
  const ours = [barePrompt(loopPrompt), ...(session?.armed?.wakes.map((wake) => wake.prompt) ?? [])];
  return !ours.includes(barePrompt(prompt));
}

/** Whether the client itself sends this prompt, to say that a background task or a subagent has ended. */
export function isTaskNotification(prompt: string): boolean {
  return /^\s*<task-notification/.test(prompt);
}

/** A prompt without what a client adds or drops on the way. */
function barePrompt(prompt: string): string {
  const bare = prompt.replace(
    /<\/?(pasted_content|command-args)[^>]*>|<command-(name|message)>.*?<\/command-\2>/g,
    " ",
  );
  return bare
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^\/loop\b ?/, "")
    .slice(0, 1000);
}
