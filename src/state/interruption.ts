import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { MINUTE } from "../system/time.ts";
import { stateFile } from "./store/state-file.ts";

/** When a command of the operator's last set out to press Esc. */
export const lastInterruption = stateFile("interruption.json", z.nullable(z.number()), null, { memoryFallback: true });

/** Whether the Esc that ended a turn came from that command, and not from a person at the agent's terminal. */
export function wasEndedByCommand(repo: Repo, turnBeganAt: number, endedAt: number): boolean {
  const at = lastInterruption.read(repo) ?? -Infinity;
  return turnBeganAt <= at && endedAt - at < MINUTE;
}
