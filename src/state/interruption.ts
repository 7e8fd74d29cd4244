import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { MINUTE } from "../system/time.ts";
import { stateFile } from "./store/state-file.ts";

/** When we last set out to end a turn, for the operator or because it had stalled. */
export const lastInterruption = stateFile("interruption.json", z.nullable(z.number()), null, { memoryFallback: true });

/** Whether the Esc that ended a turn came from us, and not from a person at the agent's terminal. */
export function wasEndedByCommand(repo: Repo, turnBeganAt: number, endedAt: number): boolean {
  const at = lastInterruption.read(repo) ?? -Infinity;
  return turnBeganAt <= at && endedAt - at < MINUTE;
}
