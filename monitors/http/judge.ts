import * as z from "zod/mini";
import { count, DAY, duration, stamp } from "../../src/monitor-api.ts";
import type { Options } from "./options.ts";
import type { Answer } from "./request.ts";

export const standingSchema = z.object({
  /** The failures in a row up to now. */
  streak: z.optional(z.object({ since: z.number(), length: z.number(), reported: z.boolean() })),
  /** The certificate's coming expiry has been reported. */
  expiring: z.optional(z.boolean()),
});

export type Standing = z.output<typeof standingSchema>;

export interface Change {
  event: "down" | "up" | "certificate-expiring" | "certificate-renewed";
  text: string;
}

/** A target's standing after one more answer, and what there is to report. */
export function judge(
  before: Standing,
  { failure, expiresAt }: Answer,
  options: Pick<Options, "failures" | "certificate_days">,
  now: number,
): { standing: Standing; changes: Change[] } {
  const changes: Change[] = [];
  const standing: Standing = { expiring: before.expiring };
  const { since = now, length = 0, reported = false } = before.streak ?? {};
  if (failure) {
    standing.streak = { since, length: length + 1, reported: reported || length + 1 >= options.failures };
    if (standing.streak.reported && !reported) {
      changes.push({ event: "down", text: `is down: ${failure} (${count(length + 1, "failure")} in a row).` });
    }
  } else if (reported) {
    changes.push({ event: "up", text: `is up again after ${duration(now - since)}.` });
  }

  if (options.certificate_days === 0) standing.expiring = false;
  else if (expiresAt !== undefined) {
    standing.expiring = expiresAt - now < options.certificate_days * DAY;
    const text = `has a certificate that expires in ${duration(expiresAt - now)}, at ${stamp(expiresAt)}.`;
    if (standing.expiring && !before.expiring) changes.push({ event: "certificate-expiring", text });
    if (!standing.expiring && before.expiring) changes.push({ event: "certificate-renewed", text: `now ${text}` });
  }
  return { standing, changes };
}
