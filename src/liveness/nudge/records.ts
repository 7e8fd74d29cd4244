import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";

const restartsSchema = z.object({
  /** When the agent was restarted unasked, oldest first. */
  times: z.array(z.number()),
  /** The latest start, by hand or not. */
  latest: z.optional(
    z.object({
      at: z.number(),
      /** The serial number of the last cycle begun before it. */
      cycle: z.number(),
      /** Set when it tried to resume a session and the client left again, so that the next one starts afresh. */
      badSession: z.optional(z.string()),
      error: z.optional(z.string()),
    }),
  ),
  /** When restarting was given up. A complete cycle, a reboot or a start by hand lifts that. */
  gaveUp: z.optional(z.number()),
});

export type Restarts = z.output<typeof restartsSchema>;

export const restarts = stateFile("restarts.json", restartsSchema, { times: [] }, { memoryFallback: true });

const promptSchema = z.object({
  at: z.number(),
  /** `wake` for `--now`. */
  kind: z.enum(["nudge", "wake"]),
  /** The serial number of the last cycle begun before it. */
  cycle: z.number(),
  /** Whether a turn was seen to begin. */
  confirmed: z.boolean(),
  byInbox: z.optional(z.boolean()),
});

export type Prompt = z.output<typeof promptSchema>;

/** The prompts sent since the last cycle began, oldest first. */
export const nudges = stateFile("nudges.json", z.array(promptSchema), [], { memoryFallback: true });

const compactionSchema = z.object({
  at: z.number(),
  /** The serial number of the last cycle begun before it. */
  cycle: z.number(),
});

export type Compaction = z.output<typeof compactionSchema>;

/** The last `/compact` that was sent. */
export const lastCompaction = stateFile("compaction.json", z.nullable(compactionSchema), null, {
  memoryFallback: true,
});

/** The process of the session that it was for, and the time of that session's latest turn. */
const lostMessageSchema = z.object({
  process: z.optional(z.string()),
  turnAt: z.optional(z.number()),
  why: z.string(),
  /** Only one that could not be sent at all is tried again. */
  retryAt: z.optional(z.number()),
});

/** The last message to the agent's inbox that did not arrive. It is no prompt, so no cooldown follows it. */
export const lostMessage = stateFile("lost-message.json", z.nullable(lostMessageSchema), null, {
  memoryFallback: true,
});
