import { oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";

/** A turn that has made no progress for `liveness.stall_minutes`. */
export interface Stall {
  why:
    | "command" // A tool call has not returned, and nothing that it runs does any work.
    | "model" // No tool call is open, so the model's answer is what is missing.
    | "repeating" // The same call fails again and again.
    | "died" // The turn is over with nothing to tell of it, and its cycle is still open.
    | "background"; // The turn has ended, and an idle background task keeps its cycle open.
  /** When it last made progress. */
  since: number;
  tool?: string;
  /** The call's command line or file, redacted and on one line. */
  command?: string;
  /** The keys of the items that the open cycle was shown. */
  items: string[];
}

/** What is known of the progress of the loop's turn. */
export interface StallFacts {
  /** Never set during a pause, a dialog, an approval, an extension or the wait after a failed turn, or while a person attends. */
  stall?: Stall;
  /** When progress should next be sampled. Missing while no turn runs. */
  sampleAt?: number;
  /** When the running turn was last seen to make progress. */
  progressAt?: number;
}

/** A clause for people, such as "no progress for 16 min on item ci:7: Bash `make` has not returned". */
export function describeStall({ why, since, tool, command, items }: Stall, now: number): string {
  const call = `${tool ?? "a tool"}${command ? ` \`${command}\`` : ""}`;
  const cause = {
    command: `${call} has not returned`,
    model: "the model has not answered",
    repeating: `${call} fails again and again`,
    died: "the turn died with its cycle open",
    background: `${tool ? call : "a task"} idles in the background`,
  }[why];
  const more = items.length > 1 ? ` and ${items.length - 1} more` : "";
  return `no progress for ${duration(now - since)}${items[0] ? ` on item ${oneLine(items[0], 80)}${more}` : ""}: ${cause}`;
}
