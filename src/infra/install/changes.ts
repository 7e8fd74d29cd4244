import { diffLines } from "../diff.ts";
import { differs, type Entry } from "../installed/compare.ts";
import { faultOf, isStopped, type Live } from "../installed/live.ts";
import { staysActive } from "../plan/units.ts";

export type Step = "remove" | "create" | "update" | "take over" | "reload" | "enable" | "reset" | "start" | "restart";

/** What must be done to one unit. */
export interface Change extends Entry {
  steps: Step[];
}

export interface ChangeSummary {
  name: string;
  steps: Step[];
  diff: string[];
}

/**
 * Decides the steps for one unit. Without `live` only the files are judged. `unapplied` says that an interrupted
 * install may have written the file and got no further.
 */
export function stepsFor(entry: Entry, live: Live | undefined, unapplied: boolean): Step[] {
  const { wanted, file } = entry;
  if (!wanted) return ["remove"];
  const steps: Step[] = [];
  if (differs(entry)) steps.push(!file ? "create" : file.marker ? "update" : "take over");
  if (!live) return steps;

  const changed = differs(entry) || unapplied;
  const broken = faultOf(wanted.unit, live) !== undefined;
  if (!differs(entry) && (unapplied || live.needsReload || live.load !== "loaded")) steps.push("reload");
  if (live.active === "failed" || (broken && live.restarts > 0)) steps.push("reset");
  if (staysActive(wanted.unit)) {
    if (!live.enabled || !file?.marker || unapplied) steps.push("enable");
    if (changed || broken) steps.push(isStopped(live) ? "start" : "restart");
  }
  return steps;
}

export function needing(changes: readonly Change[], ...steps: Step[]): Change[] {
  return changes.filter((change) => change.steps.some((step) => steps.includes(step)));
}

export function summarise(change: Change): ChangeSummary {
  const { name, steps, file, wanted } = change;
  return { name, steps, diff: differs(change) ? diffLines(file?.text, wanted?.text) : [] };
}
