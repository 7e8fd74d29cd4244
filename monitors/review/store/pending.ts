import { HOUR } from "../../../src/monitor-api.ts";
import type { Finding, Usage } from "../review.ts";
import { answerTo, isAcknowledged } from "./answers.ts";
import { numbersOf, readReview, type StoredReview } from "./history.ts";
import type { Place } from "./place.ts";
import { type SessionState, sessionsOf } from "./state.ts";

export interface Health {
  session: string;
  client: SessionState["client"];
  state: "never reviewed" | "failed" | "changed" | "clean" | "findings";
  reviews: number;
  /** The numbers of reviews that are not as they were written. */
  changed: number[];
  /** The numbers of reviews that wait for an acknowledgement. */
  pending: number[];
  open: Finding[];
  /** High findings that have no answer, although a later review found them still open. */
  ignored: Finding[];
  failure: SessionState["failure"];
  usage: Usage;
}

/** What has still to be delivered, oldest first within each session. */
export function pendingReviews(place: Place, session?: string): StoredReview[] {
  return sessionsOf(place, session).flatMap((state) => {
    const pending: StoredReview[] = [];
    for (const number of numbersOf(place, state.session).reverse()) {
      const review = readReview(place, state.session, number);
      if (review && hasExpired(place, review)) break;
      if (review && !isAcknowledged(place, review)) pending.unshift(review);
    }
    return pending;
  });
}

export function deliveryOf(place: Place, review: StoredReview): "acknowledged" | "expired" | "pending" {
  if (isAcknowledged(place, review)) return "acknowledged";
  return hasExpired(place, review) ? "expired" : "pending";
}

export function health(place: Place, only?: string): Health[] {
  return sessionsOf(place, only).map(({ session, client, failure }) => {
    const numbers = numbersOf(place, session);
    const reviews = numbers.flatMap((number) => readReview(place, session, number) ?? []);
    const latest = reviews.at(-1);
    const open = latest ? [...latest.open, ...latest.findings] : [];
    const total = (side: keyof Usage) => reviews.reduce((sum, { usage }) => sum + usage[side], 0);
    const judged = latest ? (open.length > 0 ? "findings" : "clean") : "never reviewed";
    return {
      session,
      client,
      state: failure ? "failed" : latest?.number === numbers.at(-1) ? judged : "changed",
      reviews: numbers.length,
      changed: numbers.filter((number) => !reviews.some((review) => review.number === number)),
      pending: reviews.filter((review) => deliveryOf(place, review) === "pending").map(({ number }) => number),
      open,
      ignored: (latest?.open ?? []).filter(({ id, severity }) => severity === "high" && !answerTo(place, session, id)),
      failure,
      usage: { input: total("input"), output: total("output") },
    };
  });
}

function hasExpired({ settings, now }: Place, { at }: StoredReview): boolean {
  return settings.pending_ttl_hours > 0 && now() - at >= settings.pending_ttl_hours * HOUR;
}
