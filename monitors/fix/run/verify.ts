import type { Change, Signal, Workspace } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { runHook, runVerify } from "./hooks.ts";
import { ignoresIn } from "./ignores.ts";
import { brief, without } from "./signals.ts";

export interface Job {
  /** All that the sensor found before the fix. */
  sensed: Signal[];
  picked: Signal[];
  sense(): Promise<Signal[]>;
}

export interface Fix {
  picked: Signal[];
  /** Signals that were not picked and went too. */
  besides: Signal[];
  changes: Change[];
}

export type Verdict = ({ ok: true } & Fix) | { ok: false; reason: string; blamed: Signal[] };

export async function verify(loop: Loop, space: Workspace, job: Job): Promise<Verdict> {
  const refusal = (reason: string): Verdict => ({ ok: false, reason, blamed: job.picked });
  const unformatted = await runHook(loop, "preCommit", space.sandbox);
  if (unformatted) return refusal(unformatted);
  const verdict = await judge(loop, space, job);
  if (!verdict.ok || !loop.config.hooks?.verify) return verdict;
  const failure = await runVerify(loop, space);
  // Tests can rewrite files, and what is pushed must be what the sensor saw.
  return failure ? refusal(failure) : judge(loop, space, job);
}

async function judge(loop: Loop, space: Workspace, job: Job): Promise<Verdict> {
  const { sensed, picked } = job;
  const now = await job.sense();
  const gone = without(sensed, now);
  const left = without(picked, gone);
  if (left.length > 0) {
    const [ignoring] = (await ignoresIn(loop, space)).keys();
    const how = ignoring ? `still there, since the ignore in ${ignoring} is no fix` : "still there";
    return { ok: false, reason: `${how}: ${brief(left)}`, blamed: left };
  }
  const fresh = without(now, sensed);
  if (fresh.length > 0) return { ok: false, reason: `the fix brought in ${brief(fresh)}`, blamed: picked };
  const changes = await space.changes();
  if (changes.length === 0) return { ok: false, reason: "the signals went, but no file changed", blamed: picked };
  return { ok: true, picked, besides: without(gone, picked), changes };
}
