import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { MINUTE, oneLine, parseJson, SECOND } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { readReview, type StoredReview } from "../store/history.ts";
import type { Place } from "../store/place.ts";
import { awaitReview } from "./start.ts";

/** A client gives the hook 15 minutes. */
const WAIT_LIMIT = 14 * MINUTE;

const runSchema = z.union([
  z.object({ outcome: z.literal("reviewed"), review: z.object({ number: z.number() }) }),
  z.object({ outcome: z.string(), reason: z.string() }),
]);

/** A review that began after this call, or why there is none. One that is running is waited out, as it is older. */
export async function requestReview(place: Place, source: Source): Promise<StoredReview | string> {
  if (!source.transcript) return "The client keeps no transcript of this session.";
  for (const giveUpAt = place.now() + WAIT_LIMIT; place.now() < giveUpAt; await sleep(SECOND)) {
    const said = await awaitReview(place.root, source, giveUpAt - place.now());
    if (!said) return "It is still being written, and will be delivered once it is finished.";
    const run = runSchema.safeParse(parseJson(said.stdout)).data;
    if (!run) return oneLine(said.stderr, 1000) || "The review was killed before it ended.";
    if ("review" in run) return readReview(place, source.session, run.review.number) ?? "It was changed on disk.";
    if (run.outcome !== "busy")
      return `The review ${run.outcome === "failed" ? "failed" : "was refused"}: ${run.reason}`;
  }
  return "An earlier review is still running. Ask again later.";
}
