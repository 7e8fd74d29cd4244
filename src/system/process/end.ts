import { codeOf } from "../fault.ts";
import { pollUntil } from "../poll.ts";
import { SECOND } from "../time.ts";
import { identify, pidOf, processState } from "./identity.ts";
import { listProcesses, treeOf } from "./list.ts";

/** How long a process has to leave once its parent has, and then to die of SIGKILL. */
const AFTERWARDS = 2 * SECOND;

/**
 * Ends processes and all that descends from them, except the caller. The `leaders` are asked first, and have `patience`
 * to end their own children. It throws if any process is left.
 */
export async function endWithDescendants(leaders: readonly number[], patience: number): Promise<void> {
  const asked = leaders.flatMap((pid) => identify(pid) ?? []);
  // They are noted at each step, since nothing leads to a child once its parent is gone.
  let family = withDescendants(asked);
  const haveEnded = (identities: () => string[], limit: number) => {
    const check = () => {
      family = withDescendants(family);
      return !identities().some(isRunning);
    };
    return pollUntil(check, Boolean, limit);
  };

  signal(asked, "SIGTERM");
  await haveEnded(() => asked, patience);
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    signal(family, name);
    if (await haveEnded(() => family, Math.min(patience, AFTERWARDS))) return;
  }
  throw new Error(`process ${family.map(pidOf).join(", ")} would not end`);
}

const isRunning = (identity: string) => processState(identity) === "alive";

function withDescendants(identities: readonly string[]): string[] {
  const pids = identities.filter(isRunning).map(pidOf);
  const all = listProcesses().filter(({ pid }) => pid !== process.pid);
  const family = all.filter(({ pid }) => pids.includes(pid)).flatMap((each) => treeOf(each, all));
  return [...new Set(family.flatMap(({ pid }) => identify(pid) ?? []))];
}

function signal(identities: readonly string[], name: NodeJS.Signals): void {
  for (const identity of identities.filter(isRunning)) {
    try {
      process.kill(pidOf(identity), name);
    } catch (error) {
      // It has just ended, or runs as another user. The caller's last check tells which.
      if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
    }
  }
}
