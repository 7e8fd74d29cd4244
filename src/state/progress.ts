import * as z from "zod/mini";
import { stateFile } from "./store/state-file.ts";

const schema = z.object({
  /** Counts the cycles begun. Unlike a whole-second time, it can say whether one began after some other event. */
  serial: z.number(),
  /** The text of the lock that this cycle took. The rest holds only while the lock still reads so. */
  lock: z.string(),
  /** The boot in which it began. */
  boot: z.optional(z.string()),
  /** The identity of the agent's process. */
  agent: z.optional(z.string()),
  /** The identity of the `cycle begin` process, until it has printed its result. */
  beginner: z.optional(z.string()),
  /** When the cycle's latest check began. */
  checkedAt: z.optional(z.number()),
  /** For a cycle that ran no heartbeats: the watermark that its end pins. */
  readUpTo: z.optional(z.nullable(z.number())),
  degraded: z.optional(z.boolean()),
  /** From `cycle extend`. */
  extendedUntil: z.optional(z.number()),
  /** When the promised wake really is, where a slow commit or push made the logged one too early. */
  promise: z.optional(z.object({ logged: z.number(), due: z.number() })),
});

export type Progress = z.output<typeof schema>;

/** What we know of the latest cycle beyond the lock, whose format is fixed. */
export const progress = stateFile("cycle.json", schema, { serial: 0, lock: "" });

/** When the wake that a log line promised really is. */
export function actualDueAt({ promise }: Progress, logged: number | undefined): number | undefined {
  return promise && promise.logged === logged ? promise.due : logged;
}
