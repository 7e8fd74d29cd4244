import { accessSync, constants, mkdirSync, rmdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Fault } from "./fault.ts";
import { ifPresent, readText, removeFile } from "./files.ts";
import { alone } from "./flock.ts";
import { fateOf, ownIdentity } from "./process.ts";
import { isDiskFault, orSpare } from "./spare.ts";
import { DAY, SECOND } from "./time.ts";

const PATIENCE = 30 * SECOND;
/** How long a holder that we cannot see is believed to be alive. */
const UNSEEN_LIMIT = 2 * SECOND;
// The library's own takeover of a stale lock lets several racers win. `update` sets a timer, so it must stay finite.
const NO_TAKEOVER = { stale: Infinity, update: DAY, onCompromised() {} };

/** Runs a short, synchronous read-modify-write section while no other process runs one for `folder`. */
export async function withMutex<T>(folder: string, section: () => T): Promise<T> {
  const { lockSync } = (await import("proper-lockfile")).default;
  const take = (place: string) => {
    const mutex = { lock: join(place, "mutex"), owner: join(place, "mutex.owner") };
    mkdirSync(place, { recursive: true });
    try {
      return { mutex, release: lockSync(place, { lockfilePath: mutex.lock, realpath: false, ...NO_TAKEOVER }) };
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      // One that was left on a disk that has since turned read-only can never be cleared.
      accessSync(place, constants.W_OK);
      return { mutex };
    }
  };
  for (const started = performance.now(); performance.now() - started < PATIENCE; await sleep(3 + Math.random() * 12)) {
    const { mutex, release } = orSpare(folder, take);
    if (!release) {
      if (isAbandoned(mutex)) await alone(`${mutex.lock}.takeover`, () => clear(mutex));
      continue;
    }
    try {
      sign(mutex);
      return section();
    } finally {
      removeFile(mutex.owner);
      release();
    }
  }
  throw new Fault(
    "unusable",
    `Another opsbot-core process is stuck holding the mutex in ${folder}. End it and try again.`,
  );
}

interface Mutex {
  lock: string;
  owner: string;
}

/** A full disk may have room for the lock's folder and none for this. The holder is then judged by age. */
function sign(mutex: Mutex): void {
  try {
    writeFileSync(mutex.owner, ownIdentity());
  } catch (error) {
    if (!isDiskFault(error)) throw error;
  }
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
