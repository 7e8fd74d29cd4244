import { type Call, callingSessions, Fault, oneLine, type Reply } from "../../../src/monitor-api.ts";
import { required } from "../replies/caller.ts";
import { openPlace, type Place } from "../store/place.ts";
import { type Agenda, addMark, agendasOf, currentOf } from "./store.ts";
import { agendaText, currentText } from "./words.ts";

type Flags = { "session-id"?: string; note?: string; reason?: string };

export async function showReply(call: Call, flags: Flags): Promise<Reply> {
  const { agendas } = await open(call, flags);
  return {
    text: [...agendas.map((agenda) => agendaText(agenda)), nextText(agendas)].join("\n\n"),
    json: jsonOf(agendas),
  };
}

export async function markReply(call: Call, flags: Flags, state: "done" | "skipped"): Promise<Reply> {
  const note = required(flags.note, "--note TEXT");
  const { place, agendas } = await open(call, flags);
  const agenda = openAgenda(agendas);
  const item = agenda.items.find(({ number }) => String(number) === call.args[0]);
  if (!item) {
    throw new Fault(
      "unusable",
      `"${oneLine(call.args[0] ?? "")}" is no item. Give a number from 1 to ${agenda.items.length}.`,
    );
  }
  addMark(place, agenda, { state, note }, item.number);
  return replyAfter(place, agenda, `item ${item.number} ${state}`);
}

export async function dropReply(call: Call, flags: Flags): Promise<Reply> {
  const note = required(flags.reason, "--reason TEXT");
  const { place, agendas } = await open(call, flags);
  const agenda = openAgenda(agendas);
  addMark(place, agenda, { state: "dropped", note });
  return replyAfter(place, agenda, `agenda ${agenda.number} dropped`);
}

/** A client that runs inside the other has the variables of both, so the session is the one that has a list. */
async function open({ folder, now }: Call, flags: Flags): Promise<{ place: Place; agendas: Agenda[] }> {
  const place = await openPlace(folder, now);
  const calling = callingSessions().map(({ session }) => session);
  const sessions =
    flags["session-id"] || calling.length === 0 ? [required(flags["session-id"], "--session-id ID")] : calling;
  return {
    place,
    agendas: sessions.map((session) => agendasOf(place, session)).find(({ length }) => length > 0) ?? [],
  };
}

function openAgenda(agendas: readonly Agenda[]): Agenda {
  const current = currentOf(agendas);
  if (!current) throw new Fault("refused", "This session has no agenda with an open item.");
  return current.agenda;
}

function replyAfter(place: Place, { session }: Agenda, done: string): Reply {
  const agendas = agendasOf(place, session);
  return { text: `${done} · ${nextText(agendas)}`, json: jsonOf(agendas) };
}

function nextText(agendas: readonly Agenda[]): string {
  const current = currentOf(agendas);
  return current ? `now at ${currentText(current.agenda, current.item)}` : "no item is open";
}

function jsonOf(agendas: readonly Agenda[]) {
  const current = currentOf(agendas);
  return { agendas, current: current ? { agenda: current.agenda.number, item: current.item.number } : null };
}
