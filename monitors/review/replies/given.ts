import { callingSessions, Fault } from "../../../src/monitor-api.ts";
import { isVisitor } from "../agent/visitors.ts";
import type { Place } from "../store/place.ts";
import { sessionsOf } from "../store/state.ts";

export function required(value: string | undefined, flag: string): string {
  if (value?.trim()) return value;
  throw new Fault("unusable", `This command needs ${flag}. See its --help.`);
}

/** The project's sessions whose shell this is. A client that runs inside the other has the variables of both. */
export function callers(place: Place): string[] {
  return callingSessions().flatMap(({ session }) => (sessionsOf(place, session).length > 0 ? [session] : []));
}

/** The sessions that this shell may answer for. A bot's loop inherits the reviews of the sessions that it was before. */
export function actingFor(place: Place): string[] {
  const own = callers(place);
  if (!place.bot || own.every((id) => isVisitor(place, id))) return own;
  const loops = sessionsOf(place).flatMap(({ session }) => (isVisitor(place, session) ? [] : [session]));
  return [...new Set([...own, ...loops])];
}
