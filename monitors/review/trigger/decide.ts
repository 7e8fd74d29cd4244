import { count } from "../../../src/monitor-api.ts";
import type { Options } from "../options.ts";
import type { Tally } from "./tally.ts";

export { isRequest } from "./signals.ts";

export type Decision = { due: boolean; reason: string };

export function decideReview(tally: Tally, options: Options): Decision {
  if (tally.longestRun >= options.long_run_edits) {
    return { due: true, reason: `${count(tally.longestRun, "edit")} from one prompt` };
  }
  const turns = `${count(tally.turns, "turn")} since the last review`;
  const limit = options.smart_trigger ? options.max_turns : options.every_turns;
  if (tally.turns >= limit) return { due: true, reason: turns };
  const signal = options.smart_trigger && tally.turns >= options.min_turns && signalOf(tally, options);
  if (signal) return { due: true, reason: `${turns}, and ${signal}` };
  const sooner = options.smart_trigger ? `, or from ${options.min_turns} on a signal` : "";
  return { due: false, reason: `${turns}; one is due at ${limit}${sooner}` };
}

function signalOf({ checks, corrections, commits, edits }: Tally, { dense_edits }: Options): string | undefined {
  if (checks > 0) return "a request for a check";
  if (corrections > 0) return "a correction by the user";
  if (commits > 0) return "a commit or a push";
  return edits >= dense_edits ? count(edits, "edit") : undefined;
}
