import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { progress } from "./progress.ts";
import { stateFile } from "./store/state-file.ts";

/** The ways to end a stalled turn, gentlest first. */
export const STEPS = ["interrupt", "resume", "fresh"] as const;

export const stepSchema = z.object({
  name: z.enum(STEPS),
  at: z.number(),
  /** The serial number of the last cycle begun before it. */
  cycle: z.number(),
  /** What had stalled, as a clause for people. */
  stall: z.string(),
  /** When the turn was seen to be over. */
  ended: z.optional(z.number()),
  error: z.optional(z.string()),
});

export type Step = z.output<typeof stepSchema>;

/** The latest steps that were taken against stalls, oldest first. */
export const recoverySteps = stateFile("recovery.json", z.array(stepSchema), [], { memoryFallback: true });

/** The stall for which a turn was ended just before the latest cycle began. */
export function interruptedStall(repo: Repo): string | undefined {
  const steps = recoverySteps.read(repo).filter(({ ended }) => ended !== undefined);
  if (steps.length === 0) return undefined;
  const before = progress.read(repo).serial - 1;
  // The first is the one that cut a cycle short. A later one ended a turn that had begun none.
  return steps.find(({ cycle }) => cycle === before)?.stall;
}
