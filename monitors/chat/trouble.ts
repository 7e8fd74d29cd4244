// When to read a channel again after a failure, and when to tell the operator. All of it is pure.
import * as z from "zod/mini";
import { HOUR, MINUTE, SECOND } from "../../src/monitor-api.ts";
import type { ReadFailure } from "./source.ts";

/** The wait doubles with each failure in a row. Services ban an address that keeps sending a bad token. */
const WAITS = {
  passing: { first: SECOND, longest: MINUTE },
  refused: { first: 5 * SECOND, longest: 5 * MINUTE },
};
/** A wrong `Retry-After` must not make the bot deaf for longer. */
const LONGEST_ASKED = HOUR;
/** A shorter gap loses nothing, not even a command to its age. */
const WORTH_TELLING = 10 * MINUTE;
/** Two readers of one Telegram token refuse each other in turns, so one good reading does not end a refusal. */
const STEADY = WAITS.refused.longest + MINUTE;

export const troubleSchema = z.object({
  kind: z.enum(["refused", "passing"]),
  /** In a row, and of this kind. */
  failures: z.number(),
  /** The first failure since the last good reading, and the latest. */
  since: z.number(),
  at: z.number(),
  wait: z.number(),
  /** A digest of the variables that it failed with. */
  variables: z.string(),
  told: z.boolean(),
});

export type Trouble = z.output<typeof troubleSchema>;

type Failure = Pick<ReadFailure, "kind" | "wait">;

export function afterFailure(before: Trouble | null, failure: Failure, variables: string, now: number): Trouble {
  const { kind, wait: asked = 0 } = failure;
  const run = before?.variables === variables && before.failures > 0 ? before : undefined;
  const failures = run?.kind === kind ? run.failures + 1 : 1;
  const { first, longest } = WAITS[kind];
  const wait = Math.max(Math.min(first * 2 ** (failures - 1), longest), Math.min(asked, LONGEST_ASKED));
  return { kind, failures, since: run?.since ?? now, at: now, wait, variables, told: before?.told ?? false };
}

/** Gives null once the trouble is over. */
export function afterReading(before: Trouble, variables: string, now: number): Trouble | null {
  const mayReturn = before.told && before.kind === "refused" && before.variables === variables;
  return mayReturn && Math.abs(now - before.at) < STEADY ? { ...before, failures: 0, wait: 0 } : null;
}

/** Other secrets are tried at once. A clock that stepped back does not lengthen the wait. */
export function waitLeft(trouble: Trouble | null, variables: string, now: number): number {
  if (trouble?.variables !== variables) return 0;
  return Math.max(0, Math.min(trouble.wait, trouble.at + trouble.wait - now));
}

/** A single refusal is not told: Telegram gives one whenever someone else looks at the bot's messages. */
export function shouldTell({ told, kind, failures, since, at, wait }: Trouble): boolean {
  if (told) return false;
  if (kind === "refused" && failures >= 2) return true;
  return wait >= WORTH_TELLING || (failures >= 2 && at - since >= WORTH_TELLING);
}
