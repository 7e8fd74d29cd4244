import * as z from "zod/mini";
import type { Settings } from "../settings/schema.ts";
import { oneLine } from "../system/text.ts";
import { localTime } from "../system/zone.ts";
import { stateFile } from "./store/state-file.ts";

export const pauseSchema = z.object({
  since: z.number(),
  until: z.nullable(z.number()),
  reason: z.string(),
  /** It was begun by `stop`, and only `start` ends it. */
  stop: z.optional(z.boolean()),
});

export type Pause = z.output<typeof pauseSchema>;

/** The latest pause. It stays after it ends, because silence is counted from its end. */
export const latestPause = stateFile("pause.json", z.nullable(pauseSchema), null);

/** When the latest pause ended or ends: never for an open-ended one, and long ago when there was none. */
export function pauseEndsAt(pause: Pause | null): number {
  return pause ? (pause.until ?? Infinity) : -Infinity;
}

export function isStopped(pause: Pause | null): boolean {
  return pause?.stop === true && pause.until === null;
}

export function describePause({ until, reason, stop }: Pause, { timezone }: Settings): string {
  const end = until === null ? "resumed" : localTime(until, timezone);
  return `${stop ? "stopped until started" : `paused until ${end}`}${reason && ` (${oneLine(reason)})`}`;
}
