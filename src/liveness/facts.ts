import type { Sighting } from "../runtime/runtime.ts";
import type { Settings } from "../settings/schema.ts";
import type { Lock } from "../state/lock.ts";
import type { Prompt } from "../state/nudges.ts";
import type { Wakes } from "../state/wakes.ts";

/** All that the nudge and the watchdog decide from. */
export interface Facts {
  settings: Settings;
  host: string;
  /** How a follow-up command for this bot starts. */
  command: string;
  /** The last logged cycle. */
  last?: { at: number };
  /** The time of the last cycle that ran to its end. */
  completed?: number;
  /** What a bot with no cycle is timed from. */
  watchedSince?: number;
  /** How many cycles have begun. */
  cycles: number;
  lock?: Lock;
  otherWriter?: string;
  /** Prompts that no cycle has answered, oldest first. */
  unanswered: Prompt[];
  wakes: Wakes;
  /** Missing unless a decision needs it, because asking the runtime costs more than all the rest. */
  agent?: Sighting;
}
