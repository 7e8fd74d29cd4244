import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../../../src/monitor-api.ts";
import { ackFile, answerFile } from "./answers.ts";
import { withLockIn } from "./files.ts";
import { numbersOf, readReview, reviewFile, type StoredReview, sessionFolder } from "./history.ts";
import { deliveryOf } from "./pending.ts";
import type { Place } from "./place.ts";
import { lockOf } from "./session.ts";
import { sessionsOf } from "./state.ts";

/** Removes the project's reviews that are older than `keep_days`. One that is pending or was changed stays. */
export async function prune(place: Place): Promise<void> {
  if (place.settings.keep_days === 0) return;
  for (const { session } of sessionsOf(place))
    await withLockIn(place, lockOf(session), () => pruneSession(place, session));
}

function pruneSession(place: Place, session: string): void {
  const oldest = place.now() - place.settings.keep_days * DAY;
  const remove = (name: string) => rmSync(join(place.stateDir, name), { recursive: true, force: true });
  const reviews = numbersOf(place, session).map((number) => readReview(place, session, number));
  const isOld = (review?: StoredReview): review is StoredReview =>
    review !== undefined && review.at < oldest && deliveryOf(place, review) !== "pending";
  const lastTurn = statSync(join(place.stateDir, sessionFolder(session), "session.json")).mtimeMs;
  if (lastTurn < oldest && reviews.every(isOld)) {
    remove(sessionFolder(session));
    return;
  }
  // A session that goes on needs its last review, for the open findings and the summary.
  const old = reviews.slice(0, -1).filter(isOld);
  const kept = reviews.filter((review) => !old.some((each) => each === review)).flatMap(idsIn);
  for (const review of old) {
    remove(reviewFile(session, review.number));
    remove(ackFile(review));
    for (const id of idsIn(review).filter((each) => !kept.includes(each))) remove(answerFile(session, id));
  }
}

function idsIn(review: StoredReview | undefined): string[] {
  return review ? [...review.findings, ...review.open].map(({ id }) => id) : [];
}
