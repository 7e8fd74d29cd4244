import { MINUTE, messageOf } from "../../../src/monitor-api.ts";
import type { NotificationLike, Result, Status } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { amendMarker, markerIn } from "./marker.ts";

const HANDLERS: Partial<Record<Status, "onSuccess" | "onFailure" | "onCommentsApplied">> = {
  "pr-opened": "onSuccess",
  "comments-applied": "onCommentsApplied",
  "fix-failed": "onFailure",
  error: "onFailure",
};

/** Never throws, since a failed notification must not fail work that is done. */
export async function notify(loop: Loop, result: Result): Promise<void> {
  const handler = HANDLERS[result.status];
  if (!handler) return;
  for (const destination of [loop.config.notifications ?? []].flat()) {
    try {
      const text = await destination[handler]?.(result);
      if (text) await withinLimit(send(loop, destination, text, result.pr?.number));
    } catch (error) {
      loop.log(`Warning: the notification to ${destination.key} failed: ${messageOf(error)}`);
    }
  }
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
