import { mkdirSync, rmdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Fault } from "./fault.ts";
import { ifPresent, readText, removeFile } from "./files.ts";
import { alone } from "./flock.ts";
import { fateOf, ownIdentity } from "./process.ts";
import { DAY, SECOND } from "./time.ts";

const PATIENCE = 30 * SECOND;
/** How long a holder that we cannot see is believed to be alive. */
const UNSEEN_LIMIT = 2 * SECOND;
// The library's own takeover of a stale lock lets several racers win. `update` sets a timer, so it must stay finite.
const NO_TAKEOVER = { stale: Infinity, update: DAY, onCompromised() {} };

/** Runs a short, synchronous read-modify-write section while no other process runs one for `folder`. */
export async function withMutex<T>(folder: string, section: () => T): Promise<T> {
  const { lockSync } = (await import("proper-lockfile")).default;
  const mutex = { lock: join(folder, "mutex"), owner: join(folder, "mutex.owner") };
  mkdirSync(folder, { recursive: true });
  for (const started = performance.now(); performance.now() - started < PATIENCE; await sleep(3 + Math.random() * 12)) {
    let release: () => void;
    try {
      release = lockSync(folder, { lockfilePath: mutex.lock, realpath: false, ...NO_TAKEOVER });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      if (isAbandoned(mutex)) await alone(join(folder, "mutex.takeover"), () => clear(mutex));
      continue;
    }
    try {
      writeFileSync(mutex.owner, ownIdentity());
      return section();
    } finally {
      removeFile(mutex.owner);
      release();
    }
  }
  throw new Fault("unusable", `Another opsbot-core process is stuck holding ${mutex.lock}. End it and try again.`);
}

interface Mutex {
  lock: string;
  owner: string;
}

function isAbandoned(mutex: Mutex): boolean {
  const owner = readText(mutex.owner);
  const fate = owner ? fateOf(owner) : "unknown";
  // A holder that released and exited while we looked is gone too, but then the file has changed.
  if (fate !== "unknown") return fate === "gone" && readText(mutex.owner) === owner;
  const taken = ifPresent(() => statSync(mutex.lock).mtimeMs);
  return taken !== undefined && Math.abs(Date.now() - taken) > UNSEEN_LIMIT;
}

function clear(mutex: Mutex): void {
  if (!isAbandoned(mutex)) return;
  removeFile(mutex.owner);
  ifPresent(() => rmdirSync(mutex.lock));
}
