import type { Activity, ActivityReader, Outcome } from "../../clients/activity.ts";
import { linesBackwards } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";

export type Call = Extract<Activity, { type: "call" }>;

/** What the end of one transcript says of progress. */
export interface Trail {
  /** The time of its last row that was progress. */
  progressAt: number;
  /** The call that has failed again and again since then, and when it last did. */
  repeated?: { call: Call; failedAt: number };
  /** The call that it waits for: one with no result, or else a command that it keeps looking at. */
  awaited?: Call;
  /** The last command that it left running. */
  background?: Call;
}

/** How often in a row a call may end so and still be progress. After a failure, a second try is often worth making. */
const FAIR_TRIES: Record<Outcome, number> = { done: Infinity, running: Infinity, failed: 2, unchanged: 1 };
/** How far before the last result that was progress a call may have begun, and still be named. */
const EARLIER_ROWS = 60;
const MOST_ROWS = 20_000;

/** Undefined for a transcript with no row that we know. */
export function readTrail(reader: ActivityReader, path: string): Trail | undefined {
  const newestFirst: Activity[] = [];
  let enough = Infinity;
  for (const line of linesBackwards(path, MOST_ROWS)) {
    if (!reader.signs.some((sign) => line.includes(sign))) continue;
    const found = reader.activityOf(parseJson(line));
    newestFirst.push(...found.toReversed());
    if (found.some(isFreshStart)) enough = Math.min(enough, newestFirst.length + EARLIER_ROWS);
    if (newestFirst.length >= enough) break;
  }
  return newestFirst.length > 0 ? trailOf(newestFirst.toReversed()) : undefined;
}

/** Follows a transcript's activities, oldest first. */
export function trailOf(activities: readonly Activity[]): Trail {
  const trail: Trail = { progressAt: 0 };
  const open = new Map<string, Call>();
  /** The calls that have come to nothing since anything last came to something, by signature. */
  const tries = new Map<string, { outcome: Outcome; times: number }>();
  let isInRut = false;
  let lastOutcome: Outcome | undefined;

  for (const activity of activities) {
    if (isFreshStart(activity)) tries.clear();
    if (activity.type === "prompt") {
      open.clear();
      isInRut = false;
      lastOutcome = undefined;
    } else if (activity.type === "call") {
      open.set(activity.id, activity);
      const tried = tries.get(signatureOf(activity));
      isInRut = tried !== undefined && tried.times >= FAIR_TRIES[tried.outcome];
    } else if (activity.type === "result") {
      const { id, outcome, at } = activity;
      const call = open.get(id);
      const tried = call && tries.get(signatureOf(call));
      const times = tried?.outcome === outcome ? tried.times + 1 : 1;
      open.delete(id);
      isInRut = times > FAIR_TRIES[outcome];
      lastOutcome = outcome;
      if (call) tries.set(signatureOf(call), { outcome, times });
      if (call && isInRut && outcome === "failed") trail.repeated = { call, failedAt: at };
      if (call?.subject && leavesRunning(outcome)) trail.background = call;
    }
    if (isInRut) continue;
    trail.progressAt = activity.at;
    trail.repeated = undefined;
  }
  const [pending] = open.values();
  const isLookingAgain = leavesRunning(lastOutcome) && (pending ? !pending.subject : isInRut);
  return { ...trail, awaited: (isLookingAgain ? trail.background : undefined) ?? pending };
}

const leavesRunning = (outcome: Outcome | undefined) => outcome === "running" || outcome === "unchanged";

/** Whether something new has reached the model, after which an old call may well go differently. */
function isFreshStart(activity: Activity): boolean {
  if (activity.type !== "result") return activity.type === "prompt";
  return activity.outcome === "done" || activity.outcome === "running";
}

const signatureOf = ({ tool, input }: Call) => `${tool} ${input}`;
