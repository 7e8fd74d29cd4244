import { callingSessions, Fault } from "../../../src/monitor-api.ts";
import { isVisitor } from "../agent/visitors.ts";
import type { Place } from "../store/place.ts";
import { sessionsOf } from "../store/state.ts";

export function required(value: string | undefined, flag: string): string {
  if (value?.trim()) return value;
  throw new Fault("unusable", `This command needs ${flag}. See its --help.`);
}

/** The project's sessions that this shell belongs to. A client that runs inside the other has the variables of both. */
export function ownSessions(place: Place): string[] {
  return callingSessions().flatMap(({ session }) => (sessionsOf(place, session).length > 0 ? [session] : []));
}

/** The sessions that this shell may answer for. A bot's loop also answers for its earlier sessions. */
export function actingFor(place: Place): string[] {
  const own = ownSessions(place);
  if (!place.bot || own.every((id) => isVisitor(place, id))) return own;
  const loops = sessionsOf(place).flatMap(({ session }) => (isVisitor(place, session) ? [] : [session]));
  return [...new Set([...own, ...loops])];
}
