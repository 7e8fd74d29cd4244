import * as z from "zod/mini";
import type { Settings } from "../settings/schema.ts";
import type { Repo } from "../system/git/repo.ts";
import { stateFile } from "./store/state-file.ts";

const schema = z.object({
  /** The latest time in which the budget kept the agent still. It stays, because silence is counted from its end. */
  stop: z.optional(z.object({ since: z.number(), until: z.number() })),
  /** Why the loop's turn was stopped. Its tool calls are refused until the next prompt. */
  cutOff: z.optional(
    z.object({
      reason: z.string(),
      /** The last refusal, for a client whose turn goes on after one. */
      ranOnAt: z.optional(z.number()),
    }),
  ),
  /** What `budget lift` put in place of the day's limit: another, or with null none. */
  lift: z.optional(z.object({ until: z.number(), limit: z.nullable(z.number()) })),
  /** The end of the day of which the operator was warned. */
  warnedUntil: z.optional(z.number()),
  /** Why the day's tokens cannot all be counted. */
  unknown: z.optional(z.string()),
});

export type Budget = z.output<typeof schema>;

export const budgetFile = stateFile("budget.json", schema, {}, { memoryFallback: true });

/** For the start of a new turn. */
export async function forgetCutOff(repo: Repo): Promise<void> {
  if (budgetFile.read(repo).cutOff) await budgetFile.update(repo, (before) => ({ ...before, cutOff: undefined }));
}

export function hasBudget({ budget }: Settings): boolean {
  return budget.tokens_per_day !== undefined || budget.tokens_per_cycle !== undefined;
}

/** When the latest stop ended or ends, and long ago when there was none. */
export function budgetStopEndsAt(budget: Budget | undefined): number {
  return budget?.stop?.until ?? -Infinity;
}

/** The weighted tokens that today may take. */
export function dayLimit({ lift }: Budget, settings: Settings, now: number): number {
  const limit = settings.budget.tokens_per_day;
  if (limit === undefined) return Infinity;
  return lift && now < lift.until ? Math.max(limit, lift.limit ?? Infinity) : limit;
}
