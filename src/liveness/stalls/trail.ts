import type { Activity, ActivityReader } from "../../clients/activity.ts";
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

/** A call may come to nothing this often in a row and still be progress, since a second try is often worth making. */
const FAIR_TRIES = 2;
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
  /** How often each call has come to nothing since anything last came to something. */
  const tries = new Map<string, number>();
  const triesOf = (call: Call) => tries.get(signatureOf(call)) ?? 0;
  let isInRut = false;
  let isPolling = false;

  for (const activity of activities) {
    if (isFreshStart(activity)) {
      tries.clear();
      isInRut = false;
    }
    if (activity.type === "prompt") open.clear();
    if (activity.type === "call") {
      open.set(activity.id, activity);
      isInRut = triesOf(activity) >= FAIR_TRIES;
    }
    const call = activity.type === "result" ? open.get(activity.id) : undefined;
    if (call && activity.type === "result") {
      const { outcome, at } = activity;
      open.delete(call.id);
      if (!isFreshStart(activity)) tries.set(signatureOf(call), triesOf(call) + 1);
      if (isInRut && outcome === "failed") trail.repeated = { call, failedAt: at };
      isPolling = outcome === "running" || outcome === "unchanged";
      if (isPolling && call.subject) trail.background = call;
    }
    if (isInRut) continue;
    trail.progressAt = activity.at;
    trail.repeated = undefined;
  }
  const [pending] = open.values();
  const isLookingAgain = isPolling && (pending ? !pending.subject : isInRut);
  return { ...trail, awaited: (isLookingAgain ? trail.background : undefined) ?? pending };
}

/** Whether something new has reached the model, after which an old call may well go differently. */
function isFreshStart(activity: Activity): boolean {
  if (activity.type !== "result") return activity.type === "prompt";
  return activity.outcome === "done" || activity.outcome === "running";
}

const signatureOf = ({ tool, input }: Call) => `${tool} ${input}`;
