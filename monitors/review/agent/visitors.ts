// A visitor is a person's own session in a bot's checkout. Its reviews go to its prompt, and never become items.
import * as z from "zod/mini";
import type { HookEvent } from "../../../src/monitor-api.ts";
import { readRecord, writeRecord } from "../store/files.ts";
import { sessionFolder } from "../store/history.ts";
import type { Place } from "../store/place.ts";

export function isVisitor(place: Place, session: string): boolean {
  return readRecord(place, fileOf(session), z.boolean()) ?? false;
}

/** While no loop is alive nothing new is known, so a visitor stays one until it runs a cycle. */
export function noteRole(place: Place, session: string, role: HookEvent["role"]): void {
  if (role !== "visitor" && role !== "loop") return;
  const visits = role === "visitor";
  if (isVisitor(place, session) !== visits) writeRecord(place, fileOf(session), visits);
}

function fileOf(session: string): string {
  return `${sessionFolder(session)}/visitor.json`;
}
