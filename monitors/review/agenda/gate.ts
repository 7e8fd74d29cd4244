import { statSync } from "node:fs";
import * as z from "zod/mini";
import {
  type Answer,
  claimEvent,
  type HookEvent,
  identifyTranscript,
  readTranscript,
} from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { readRecord, writeRecord } from "../store/files.ts";
import { sessionFolder } from "../store/history.ts";
import type { Place } from "../store/place.ts";
import { isLoopPrompt, ownWords } from "../trigger/signals.ts";
import { listIn } from "./lists.ts";
import { asksOneByOne, asksToGoOn, callsFinished } from "./phrases.ts";
import { addAgenda, agendasOf, currentOf } from "./store.ts";
import { reminder } from "./words.ts";

const MAX_ITEMS = 50;
/** The last exchange is sought in this many bytes at the transcript's end. */
const TAIL = 4 << 20;

/** When the turn began, and whether it has been held. */
const turnSchema = z.object({ at: z.number(), held: z.optional(z.boolean()) });

/** Keeps a list that a prompt asks to go through, reminds the agent of its item, and holds a stop that forgot one. */
export function answerAgenda(place: Place, source: Source, event: HookEvent): Answer {
  const { input, scope } = event;
  if (!place.settings.agenda) return {};
  if (input.hook_event_name === "Stop") return judgeStop(place, source.session, event);
  const wanted = input.hook_event_name === "UserPromptSubmit" ? listFor(place, source, input.prompt ?? "") : undefined;
  const before = currentOf(agendasOf(place, source.session));
  if ((!wanted && !before) || !claimEvent(place, { agenda: input }, scope)) return {};

  const isTooLong = wanted && wanted.items.length > MAX_ITEMS;
  const isKnown = wanted?.items.join() === before?.agenda.items.map(({ text }) => text).join();
  if (wanted && !isTooLong && !isKnown) addAgenda(place, source.session, wanted.source, wanted.items);
  const current = currentOf(agendasOf(place, source.session));
  if (current && input.hook_event_name === "UserPromptSubmit") {
    writeRecord(place, turnFile(source.session), { at: place.now() });
  }
  return {
    context: current && `[agenda] ${reminder(place, current.agenda, current.item)}`,
    notice: isTooLong ? `[agenda] The list is not tracked, since it has more than ${MAX_ITEMS} items.` : undefined,
  };
}

/** It takes both a list and the request to go through it. The list may be in the exchange before. */
function listFor(place: Place, source: Source, prompt: string): { source: string; items: string[] } | undefined {
  const isTyped = !prompt.startsWith("<task-notification>") && !isLoopPrompt(prompt, place.bot?.settings.loop);
  if (!isTyped || !asksOneByOne(prompt)) return undefined;
  const own = listIn(ownWords(prompt)) ?? listIn(prompt);
  if (own) return asksOneByOne(own.rest) ? { source: prompt, items: own.items } : undefined;
  if (asksToGoOn(prompt) && currentOf(agendasOf(place, source.session))) return undefined;
  const lists = lastExchange(source, prompt).map((text) => ({
    source: text,
    items: listIn(ownWords(text))?.items ?? [],
  }));
  return lists.findLast(({ items }) => items.length > 0);
}

/** The prompt before this one, and the answers to it. */
function lastExchange({ client, session, transcript }: Source, prompt: string): string[] {
  if (!transcript || identifyTranscript(transcript)?.session !== session) return [];
  let said: string[] = [];
  for (const { events } of readTranscript(client, transcript, Math.max(0, statSync(transcript).size - TAIL))) {
    for (const event of events) {
      if (event.type === "prompt" && event.text !== prompt.trim()) said = [event.text];
      if (event.type === "answer") said.push(event.text);
    }
  }
  return said;
}

function judgeStop(place: Place, session: string, { input, scope }: HookEvent): Answer {
  const agendas = agendasOf(place, session);
  const current = currentOf(agendas);
  if (!current) return {};
  const turn = readRecord(place, turnFile(session), turnSchema) ?? { at: 0 };
  const marks = agendas.flatMap(({ items, dropped }) => [dropped, ...items.map(({ mark }) => mark)]);
  const { agenda, item } = current;
  const isForgotten =
    !marks.some((mark) => mark && mark.at >= turn.at) &&
    callsFinished(input.last_assistant_message ?? "", item.number, item.text);
  if (!isForgotten || turn.held || !claimEvent(place, { agenda: input }, scope)) return {};
  writeRecord(place, turnFile(session), { ...turn, held: true });
  const order = "You called this item finished, and recorded nothing. Record it, or say that it is still open.";
  return { block: `[agenda] ${order}\n${reminder(place, agenda, item)}` };
}

const turnFile = (session: string) => `${sessionFolder(session)}/agendas/turn.json`;
