import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { duration, identifyTranscript, MINUTE, oneLine, readTranscript } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { type Decision, decideReview } from "../trigger/decide.ts";
import { advance } from "../trigger/tally.ts";
import { hasBudget, overBudget } from "./budget.ts";
import { withLockIn, withMutexIn } from "./files.ts";
import { sessionFolder } from "./history.ts";
import type { Place } from "./place.ts";
import { refusal } from "./refusals.ts";
import { firstState, readState, type SessionState, writeState } from "./state.ts";

export const BUSY = "a review of this session is running";

/** Counts what the session has done, and says whether to start a review. Throws a Fault for a session that is refused. */
export async function noteTurn(place: Place, source: Source): Promise<Decision> {
  const decision = decide(place, await catchUp(place, source));
  if (!decision.due) return decision;
  return (await withLockIn(place, lockOf(source.session), () => decision)) ?? { due: false, reason: BUSY };
}

export function decide(place: Place, state: SessionState): Decision {
  const decision = decideReview(state.tally, place.settings);
  if (!decision.due) return decision;
  const wait = retryAt(place, state) - place.now();
  if (wait > 0) return { due: false, reason: `the last review failed, and the next try is in ${duration(wait)}` };
  return hasBudget(place) ? decision : { due: false, reason: overBudget(place) };
}

/** Binds the session to the project, and reads on in its transcript. */
export function catchUp(place: Place, source: Source): Promise<SessionState> {
  const loop = place.bot?.settings.loop;
  const objection = objectionTo(place, source);
  if (objection) throw refusal(place, source.session, objection);
  return withMutexIn(place, sessionFolder(source.session), () => {
    const before = readState(place, source.session) ?? firstState(place, source);
    if (before.root !== place.root) throw refusal(place, source.session, elsewhere(place, source, before.root));
    const tally = advance(before.tally, source, loop, place.settings.trigger_words);
    const state = { ...before, ...source, tally };
    writeState(place, state);
    return state;
  });
}

export function changeState(place: Place, session: string, change: (state: SessionState) => SessionState) {
  return withMutexIn(place, sessionFolder(session), () => {
    const state = readState(place, session);
    if (state) writeState(place, change(state));
  });
}

export function lockOf(session: string): string {
  return `${sessionFolder(session)}/run.lock`;
}

/** Why the session is refused: its transcript must say that it is this session's, and was not begun in another project. */
function objectionTo(place: Place, source: Source): string | undefined {
  const { session, transcript } = source;
  const own = identifyTranscript(transcript);
  if (!own) return `${transcript} is not a transcript of Claude Code or Codex, or is still empty.`;
  if (own.session !== session)
    return `${transcript} is the transcript of session ${oneLine(own.session)}, not of ${oneLine(session)}.`;
  if (own.client !== source.client) return `${transcript} was written by ${own.client}, not by ${source.client}.`;
  const begun = own.cwd && existsSync(own.cwd) ? realpathSync(own.cwd) : place.root;
  if (!contains(place.root, begun) && !contains(begun, place.root)) return elsewhere(place, source, begun);
  return hasEvents(source) ? undefined : `${transcript} has no turns, or none in a format that is known.`;
}

/** With none, no review would ever be due, and a forced one would find nothing and pass for clean. */
function hasEvents({ client, transcript }: Source): boolean {
  for (const { events } of readTranscript(client, transcript, 0)) if (events.length > 0) return true;
  return false;
}

function retryAt({ settings }: Place, { failure }: SessionState): number {
  if (!failure) return 0;
  return failure.at + Math.min(settings.retry_minutes * 2 ** (failure.count - 1), settings.retry_max_minutes) * MINUTE;
}

function elsewhere(place: Place, { session }: Source, root: string): string {
  return `Session ${oneLine(session)} belongs to ${root}, not to ${place.root}. Name its project with -C DIR.`;
}

function contains(outer: string, inner: string): boolean {
  return join(inner, "/").startsWith(join(outer, "/"));
}
