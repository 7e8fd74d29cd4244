// A file for each list and each mark on it, so that an agent in a sandbox has no lock to take.
import { join } from "node:path";
import * as z from "zod/mini";
import { listFolder } from "../../../src/monitor-api.ts";
import { readRecord, writeRecord } from "../store/files.ts";
import { sessionFolder } from "../store/history.ts";
import type { Place } from "../store/place.ts";

const listSchema = z.object({ root: z.string(), at: z.number(), source: z.string(), items: z.array(z.string()) });
const markSchema = z.object({ state: z.enum(["done", "skipped", "dropped"]), note: z.string(), at: z.number() });

export type Mark = z.output<typeof markSchema>;

export interface Item {
  /** From 1. */
  number: number;
  text: string;
  mark?: Mark;
}

export interface Agenda {
  session: string;
  number: number;
  /** The whole message that held the list. */
  source: string;
  items: Item[];
  dropped?: Mark;
}

/** The session's lists in this project, oldest first. */
export function agendasOf(place: Place, session: string): Agenda[] {
  return numbersOf(place, session).flatMap((number) => {
    const read = <T>(name: string | number, schema: z.ZodMiniType<T>) =>
      readRecord(place, fileOf({ session, number }, name), schema);
    const list = read("list", listSchema);
    if (list?.root !== place.root) return [];
    const items = list.items.map((text, index) => ({ number: index + 1, text, mark: read(index + 1, markSchema) }));
    return { session, number, source: list.source, items, dropped: read("dropped", markSchema) };
  });
}

/** The first open item of the newest list that has one. So a list within a list is finished first. */
export function currentOf(agendas: readonly Agenda[]): { agenda: Agenda; item: Item } | undefined {
  const agenda = agendas.findLast(({ items, dropped }) => !dropped && items.some(({ mark }) => !mark));
  const item = agenda?.items.find(({ mark }) => !mark);
  return agenda && item && { agenda, item };
}

export function addAgenda(place: Place, session: string, source: string, items: string[]): void {
  const number = (numbersOf(place, session).at(-1) ?? 0) + 1;
  writeRecord(place, fileOf({ session, number }, "list"), { root: place.root, at: place.now(), source, items });
}

/** With no `item`, the mark is on the whole list. */
export function addMark(place: Place, agenda: Agenda, mark: Omit<Mark, "at">, item?: number): void {
  writeRecord(place, fileOf(agenda, item ?? "dropped"), { ...mark, at: place.now() });
}

function numbersOf(place: Place, session: string): number[] {
  return listFolder(join(place.stateDir, sessionFolder(session), "agendas"))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
}

function fileOf({ session, number }: Pick<Agenda, "session" | "number">, name: string | number): string {
  return `${sessionFolder(session)}/agendas/${number}/${name}.json`;
}
