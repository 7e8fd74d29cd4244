// A file for each answer and each acknowledgement, so that an agent in a sandbox has no lock to take.
import { join } from "node:path";
import * as z from "zod/mini";
import { Fault, oneLine } from "../../../src/monitor-api.ts";
import type { Finding } from "../review.ts";
import { readRecord, writeRecord } from "./files.ts";
import { numbersOf, readReview, reviewFile, type StoredReview, sessionFolder } from "./history.ts";
import type { Place } from "./place.ts";
import { refusal } from "./refusals.ts";
import { sessionsOf } from "./state.ts";

export const answerWord = z.enum(["fixed", "deferred", "rejected"]);
const answerSchema = z.object({ answer: answerWord, note: z.string(), at: z.number() });
export type Answer = z.output<typeof answerSchema>;

export function answerTo(place: Place, session: string, id: string): Answer | undefined {
  return readRecord(place, answerFile(session, id), answerSchema);
}

/** A review's new and still open findings that have no answer. */
export function unanswered(place: Place, review: StoredReview): Finding[] {
  return [...review.findings, ...review.open].filter(({ id }) => !answerTo(place, review.session, id));
}

/** Answers a finding of `session`, or of the one session that has it. Gives the newest review that lists it. */
export function answerFinding(place: Place, id: string, answer: Omit<Answer, "at">, session?: string): StoredReview {
  const [review, rival] = sessionsOf(place, session).flatMap((state) => reviewWith(place, state.session, id) ?? []);
  const where = session === undefined ? place.root : `session ${oneLine(session)}`;
  if (!review) throw new Fault("refused", `No review of ${where} has a finding "${oneLine(id)}". See "review show".`);
  if (rival) throw new Fault("refused", `Several sessions have a finding ${id}. Name yours with --session-id ID.`);
  writeRecord(place, answerFile(review.session, id), { ...answer, at: place.now() });
  return review;
}

export function acknowledge(place: Place, session: string, sha256: string): StoredReview {
  const numbers = sessionsOf(place, session).length > 0 ? numbersOf(place, session) : [];
  const reviews = numbers.map((number) => readReview(place, session, number));
  const review = reviews.find((each) => each?.sha256 === sha256.toLowerCase());
  if (!review) {
    const changed = numbers
      .filter((_, index) => !reviews[index])
      .map((number) => ` ${changedWords(place, session, number)}`);
    const reason = `Session ${oneLine(session)} has no review in ${place.root} with the SHA-256 ${oneLine(sha256)}.`;
    throw refusal(place, session, reason + changed.join(""));
  }
  const ids = unanswered(place, review).map(({ id }) => id);
  if (ids.length > 0)
    throw new Fault("refused", `Answer ${ids.join(", ")} first: review answer ID fixed|deferred|rejected --note TEXT`);
  if (!isAcknowledged(place, review)) writeRecord(place, ackFile(review), { sha256: review.sha256, at: place.now() });
  return review;
}

export function isAcknowledged(place: Place, review: StoredReview): boolean {
  return readRecord(place, ackFile(review), z.object({ sha256: z.string() }))?.sha256 === review.sha256;
}

export function changedWords(place: Place, session: string, number: number): string {
  return `Review ${number} was changed after it was written, and is refused. It is kept as ${join(place.stateDir, reviewFile(session, number))}.`;
}

function reviewWith(place: Place, session: string, id: string): StoredReview | undefined {
  for (const number of numbersOf(place, session).reverse()) {
    const review = readReview(place, session, number);
    if (review && [...review.findings, ...review.open].some((finding) => finding.id === id)) return review;
  }
  return undefined;
}

export function answerFile(session: string, id: string): string {
  return `${sessionFolder(session)}/answers/${encodeURIComponent(id)}.json`;
}

export function ackFile({ session, number }: StoredReview): string {
  return `${sessionFolder(session)}/acks/${number}.json`;
}
