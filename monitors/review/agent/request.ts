import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { launcher, MINUTE, oneLine, parseJson, SECOND } from "../../../src/monitor-api.ts";
import type { Source } from "../review.ts";
import { readReview, type StoredReview } from "../store/history.ts";
import type { Place } from "../store/place.ts";

/** A client gives the hook 15 minutes. */
const WAIT_LIMIT = 14 * MINUTE;

const runSchema = z.union([
  z.object({ outcome: z.literal("reviewed"), review: z.object({ number: z.number() }) }),
  z.object({ outcome: z.string(), reason: z.string() }),
]);

/** Starts `review run` in a session of its own, so that it outlives the hook and the client. */
export function startReview(root: string, source: Source): void {
  spawn(launcher, runWords(root, source), { cwd: root, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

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

/** Starts a forced review as `startReview` does, and gives what it printed. After `waitLimit`, it is left to go on. */
async function awaitReview(root: string, source: Source, waitLimit: number) {
  const words = [...runWords(root, source), "--force", "--json"];
  const child = spawn(launcher, words, { cwd: root, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const ending = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const ended = await Promise.race([ending, sleep(waitLimit, undefined, { ref: false })]);
  if (ended) return { stdout: ended[0], stderr: ended[1] };
  child.stdout.destroy();
  child.stderr.destroy();
  child.unref();
  return undefined;
}

function runWords(root: string, { session, transcript }: Source): string[] {
  return ["-C", root, "review", "run", `--session-id=${session}`, `--transcript=${transcript}`];
}
