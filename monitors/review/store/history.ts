// A review is one file, written once. The cursor, the open findings and what is pending all follow from these files.
import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod/mini";
import { listFolder } from "../../../src/monitor-api.ts";
import { findingSchema, opinionSchema } from "../review.ts";
import { readRecord, writeRecord } from "./files.ts";
import type { Place } from "./place.ts";

const reviewSchema = z.object({
  session: z.string(),
  number: z.number(),
  at: z.number(),
  reason: z.string(),
  backend: z.string(),
  model: z.string(),
  ...opinionSchema.shape,
  /** Earlier findings that it found still open. */
  open: z.array(findingSchema),
  usage: z.object({ input: z.number(), output: z.number() }),
});

const fileSchema = z.object({ sha256: z.string(), review: z.unknown(), resume: z.unknown() });

export type StoredReview = z.output<typeof reviewSchema> & { sha256: string };

/** `resume` is what the next review starts from. */
export function writeReview(place: Place, review: z.output<typeof reviewSchema>, resume: object): StoredReview {
  const sha256 = checksum(review, resume);
  writeRecord(place, reviewFile(review.session, review.number), { sha256, review, resume });
  return { ...review, sha256 };
}

/** Undefined for one that is missing, or is not as it was written. */
export function readReview(place: Place, session: string, number: number): StoredReview | undefined {
  return readIntact(place, session, number)?.review;
}

/** The newest review that is as it was written. */
export function latestReview(place: Place, session: string): { review: StoredReview; resume: unknown } | undefined {
  for (const number of numbersOf(place, session).reverse()) {
    const intact = readIntact(place, session, number);
    if (intact) return intact;
  }
  return undefined;
}

/** In rising order. */
export function numbersOf(place: Place, session: string): number[] {
  return listFolder(join(place.stateDir, sessionFolder(session), "reviews"))
    .flatMap((name) => (/^\d+\.json$/.test(name) ? [Number.parseInt(name, 10)] : []))
    .sort((a, b) => a - b);
}

export function reviewFile(session: string, number: number): string {
  return `${sessionFolder(session)}/reviews/${String(number).padStart(4, "0")}.json`;
}

/** An id comes from outside, and must not be able to name another folder. */
export function sessionFolder(session: string): string {
  return `sessions/${encodeURIComponent(session).replaceAll(".", "%2E")}`;
}

function readIntact(place: Place, session: string, number: number) {
  const file = readRecord(place, reviewFile(session, number), fileSchema);
  if (!file || checksum(file.review, file.resume) !== file.sha256) return undefined;
  const review = reviewSchema.safeParse(file.review).data;
  if (review?.session !== session || review.number !== number) return undefined;
  return { review: { ...review, sha256: file.sha256 }, resume: file.resume };
}

function checksum(review: unknown, resume: unknown): string {
  return createHash("sha256").update(JSON.stringify({ review, resume })).digest("hex");
}
