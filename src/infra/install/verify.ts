import { setTimeout as sleep } from "node:timers/promises";
import { readProc } from "../../system/process/list.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { faultOf, type LiveUnits, readLive } from "../installed/live.ts";
import { type Change, needing } from "./changes.ts";

export interface Failure {
  name: string;
  reason: string;
  /** It worked before and its script is the same, so the new unit is to blame. */
  regression: boolean;
}

/** How long a watcher's script must stay up to count as started. */
const SETTLE = SECOND;

/** Checks that each timer just started has a next run, and that each watcher's own script is running. */
export async function verifyChanges(changes: readonly Change[], before: LiveUnits): Promise<Failure[]> {
  const started = needing(changes, "start", "restart");
  const names = started.map((change) => change.name);
  let after = readLive(names);
  const watchers = started.filter((change) => change.wanted?.unit.kind === "watcher");
  if (watchers.length > 0) {
    const pids = watchers.map((change) => after(change.name).pid);
    for (let waited = 0; waited < MINUTE && pids.some(isStillLauncher); waited += 25) await sleep(25);
    await sleep(SETTLE);
    after = readLive(names);
  }

  return started.flatMap(({ name, wanted, file }) => {
    const reason = wanted && faultOf(wanted.unit, after(name));
    if (!reason) return [];
    const sameScript = wanted.unit.kind !== "watcher" || wanted.unit.digest === file?.marker?.digest;
    return [{ name, reason, regression: sameScript && !faultOf(wanted.unit, before(name)) }];
  });
}

function isStillLauncher(pid: number): boolean {
  return readProc(`${pid}/cmdline`).includes("\0monitor\0exec\0");
}
