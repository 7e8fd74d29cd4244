import { join } from "node:path";
import { unescape as idOf } from "node:querystring";
import * as z from "zod/mini";
import { CLIENT_NAMES, listFolder } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { EMPTY_TALLY, reviewed, type Tally, tallySchema } from "../trigger/tally.ts";
import { readRecord, writeRecord } from "./files.ts";
import { latestReview, numbersOf, sessionFolder } from "./history.ts";
import type { Place } from "./place.ts";

const schema = z.object({
  session: z.string(),
  root: z.string(),
  client: z.enum(CLIENT_NAMES),
  transcript: z.string(),
  tally: tallySchema,
  /** The number of the last review whose work has been subtracted from the tally. */
  settled: z.number(),
  /** When a review began that has not ended. */
  begun: z.optional(z.number()),
  /** Failures in a row: when the first and the last were, and the last one's cause. */
  failure: z.optional(z.object({ count: z.number(), since: z.number(), at: z.number(), reason: z.string() })),
});

export type SessionState = z.output<typeof schema>;

/** A session's state, brought up to date with any review that was written after it. */
export function readState(place: Place, session: string): SessionState | undefined {
  const state = readRecord(place, `${sessionFolder(session)}/session.json`, schema);
  const newest = numbersOf(place, session).at(-1) ?? 0;
  if (!state || newest <= state.settled) return state;
  const at = tallyAtReview(place, session, state.settled);
  const tally = at ? reviewed(state.tally, at) : state.tally;
  return { ...state, tally, settled: newest, begun: undefined, failure: undefined };
}

/** For a session with no record. One whose record was lost goes on from its last review. */
export function firstState(place: Place, source: Source): SessionState {
  const at = tallyAtReview(place, source.session, 0);
  const settled = numbersOf(place, source.session).at(-1) ?? 0;
  return { ...source, root: place.root, tally: at ? reviewed(at, at) : EMPTY_TALLY, settled };
}

export function writeState(place: Place, state: SessionState): void {
  writeRecord(place, `${sessionFolder(state.session)}/session.json`, state);
}

/** The project's sessions, or just the one named if it is the project's. */
export function sessionsOf(place: Place, session?: string): SessionState[] {
  const ids =
    session === undefined ? listFolder(join(place.stateDir, "sessions")).map((name) => idOf(name)) : [session];
  return ids.flatMap((id) => readState(place, id) ?? []).filter(({ root }) => root === place.root);
}

/** The tally with which the latest review began, if its number is above `after`. */
function tallyAtReview(place: Place, session: string, after: number): Tally | undefined {
  const latest = latestReview(place, session);
  if (!latest || latest.review.number <= after) return undefined;
  return z.object({ tally: tallySchema }).safeParse(latest.resume).data?.tally;
}
