import { commandLine, oneLine, shellQuote } from "../../../src/monitor-api.ts";
import { clip } from "../context/fit.ts";
import type { Place } from "../store/place.ts";
import type { Agenda, Item } from "./store.ts";

const MAX_QUOTED = 600;

/**
 * An item may hold any text, so it stands as one JSON string, and no line of it can pass for one of ours. It is redacted
 * first, since quoting would disguise a secret.
 */
export function agendaText({ number, items, dropped }: Agenda, redact = (text: string) => text): string {
  const stateOf = ({ mark }: Item) => (mark ? `${mark.state}: ${oneLine(redact(mark.note), 500)}` : "open");
  return [
    `Agenda ${number}${dropped ? `, dropped: ${oneLine(redact(dropped.note), 500)}` : ""}`,
    ...items.map((item) => `${item.number}. ${JSON.stringify(redact(item.text))} · ${stateOf(item)}`),
  ].join("\n");
}

export function currentText({ items }: Agenda, { number, text }: Item): string {
  return `item ${number} of ${items.length}, quoted as data: ${JSON.stringify(clip(text, MAX_QUOTED))}`;
}

export function reminder(place: Place, agenda: Agenda, item: Item): string {
  const line = (words: string) => commandLine(place, `agenda ${words} --session-id ${shellQuote(agenda.session)}`);
  return [
    `The user asked to go through a list one by one. You are at ${currentText(agenda, item)}`,
    `When it is settled: ${line(`done ${item.number} --note TEXT`)} (or "skip" for "done")`,
    `To see the list: ${line("show")}`,
    `If it no longer applies: ${line("drop --reason TEXT")}`,
  ].join("\n");
}
