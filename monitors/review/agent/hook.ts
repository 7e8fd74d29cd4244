import * as z from "zod/mini";
import {
  type Answer,
  type Bot,
  escalate,
  Fault,
  type HookEvent,
  messageOf,
  stateFile,
} from "../../../src/monitor-api.ts";
import { answerAgenda } from "../agenda/gate.ts";
import { isAllowed, REVIEWING, settingsFor } from "../settings.ts";
import { placeFor } from "../store/place.ts";
import { noteTurn } from "../store/session.ts";
import { isRequest } from "../trigger/decide.ts";
import { answerPrompt } from "./prompt.ts";
import { startReview } from "./request.ts";
import { noteRole } from "./visitors.ts";

/** How many of the loop's turns in a row could not be counted. */
const streak = stateFile("review-faults.json", z.number(), 0);
const FAULTS_BEFORE_ALERT = 3;

/** Answers a hook of Claude Code or Codex. A fault holds nothing up, and is shown to the person at the client. */
export async function answerHook(event: HookEvent): Promise<Answer> {
  const { input, folder, repo, bot, role } = event;
  if (process.env[REVIEWING] || input.agent_id || !input.session_id) return {};
  const endsLoopTurn = bot && role === "loop" && input.hook_event_name === "Stop";
  let agenda: Answer = {};
  let triggerWords: string[] | undefined;
  try {
    const settings = settingsFor(bot, process.env);
    triggerWords = settings.trigger_words;
    const root = repo?.root ?? folder;
    if (!isAllowed(settings, root)) return {};
    const place = placeFor(root, bot, settings, repo?.now ?? Date.now);
    const client = settings.adapter ?? event.client;
    const source = { client, session: input.session_id, transcript: input.transcript_path ?? "" };
    noteRole(place, source.session, role);
    agenda = answerAgenda(place, source, event);
    if (input.hook_event_name === "SessionStart") {
      const warnings = input.source === "compact" ? [] : settings.warnings;
      return joined(agenda, { notice: warnings.map((text) => `[review] ${text}`).join("\n") });
    }
    const endsTurn = input.hook_event_name === "Stop" && !agenda.block;
    if (endsTurn && !source.transcript) throw new Fault("unusable", "The client keeps no transcript of it.");
    if (endsTurn && (await noteTurn(place, source)).due) startReview(place.root, source);
    if (endsLoopTurn) await noteFault(bot, undefined);
    if (input.hook_event_name !== "UserPromptSubmit") return agenda;
    return joined(agenda, await answerPrompt(place, source, event, agenda.context ?? ""));
  } catch (error) {
    if (endsLoopTurn) await noteFault(bot, messageOf(error));
    const notice = `[review] This session is not being reviewed: ${messageOf(error)}`;
    return joined(agenda, { notice, context: isRequest(input.prompt ?? "", triggerWords) ? notice : undefined });
  }
}

function joined(...answers: Answer[]): Answer {
  const all = (part: "context" | "notice") => answers.flatMap((answer) => answer[part] || []).join("\n\n") || undefined;
  return { context: all("context"), notice: all("notice") };
}

/** Nobody sees the loop's terminal, so the operator is told, once, when its Stop hook keeps failing. */
async function noteFault(bot: Bot, fault: string | undefined): Promise<void> {
  const before = streak.read(bot);
  if (fault && before === FAULTS_BEFORE_ALERT - 1)
    await escalate(bot, `The agent's work is not being reviewed: ${fault}`);
  if (fault || before > 0) streak.write(bot, fault ? before + 1 : 0);
}
