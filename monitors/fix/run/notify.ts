import { MINUTE, messageOf } from "../../../src/monitor-api.ts";
import type { ControlLoopRunResult, FailureNews, NotificationLike, Result, Wording } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { amendMarker, markerIn } from "./marker.ts";

/** Never throws, since a failed notification must not fail work that is done. */
export async function notify(loop: Loop, result: Result): Promise<void> {
  for (const destination of [loop.config.notifications ?? []].flat()) {
    try {
      const text = String((await worded(destination, loop, result)) || "");
      if (text.trim()) await withinLimit(send(loop, destination, text, result.pr?.number));
    } catch (error) {
      loop.log(`Warning: the notification to ${destination.key} failed: ${messageOf(error)}`);
    }
  }
}

function worded(
  destination: NotificationLike,
  { label }: Loop,
  result: ControlLoopRunResult & Result,
): ReturnType<Wording> {
  const news = { ...result, label, url: result.pr?.url ?? result.prUrl ?? "" };
  if (result.status === "pr-opened") return destination.onSuccess?.(news);
  if (result.status === "comments-applied") return destination.onCommentsApplied?.(news);
  const hasFailed = result.status === "fix-failed" || result.status === "error";
  return hasFailed ? destination.onFailure?.(alsoAsText(result, `${label}: ${result.summary}`)) : undefined;
}

/**
 * Our handlers take a result, and those written for @bpinternal/overwatch a string. A string's methods work on
 * anything that has a `toString`, so this serves both.
 */
function alsoAsText(result: Result, text: string): FailureNews {
  const asText = { toString: { value: () => text }, valueOf: { value: () => text }, length: { value: text.length } };
  return Object.assign(Object.create(String.prototype, asText) as string, result);
}

async function send(loop: Loop, destination: NotificationLike, text: string, pr?: number): Promise<void> {
  const { key } = destination;
  // When the forge is down, the message matters more than its thread.
  const stored = pr === undefined ? undefined : await loop.config.git.getPullRequest(pr).catch(() => undefined);
  const before = stored && markerIn(stored.body, loop.slug).threads[key];
  const after = await destination.send(text, before);
  if (!stored || after === undefined || JSON.stringify(after) === JSON.stringify(before)) return;
  await amendMarker(loop, stored.number, (marker) => ({ ...marker, threads: { ...marker.threads, [key]: after } }));
}

function withinLimit(work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("no answer in 2 min")), 2 * MINUTE);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
