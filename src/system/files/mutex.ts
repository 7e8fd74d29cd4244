import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Fault } from "../fault.ts";
import { ownIdentity, processState } from "../process/identity.ts";
import { SECOND } from "../time.ts";
import { withFileLock } from "./file-lock.ts";
import { ifPresent, removeFile, statIfPresent } from "./files.ts";
import { withMemoryFallback } from "./memory-fallback.ts";

const PATIENCE = 30 * SECOND;
/** How long a holder is believed to be alive when its process cannot be seen, or it has not yet signed. */
const UNSEEN_LIMIT = 2 * SECOND;
/** A link inside the lock's folder, whose target is the identity of the process that holds it. */
const HOLDER = "holder";
/** The library's takeover of a stale lock lets several racers win, so it is off. Ours runs under a kernel lock. */
const NO_TAKEOVER = { stale: Infinity, update: PATIENCE, onCompromised() {} };

/** Runs a short, synchronous read-modify-write section while no other process runs one for `folder`. */
export async function withMutex<T>(folder: string, section: () => T): Promise<T> {
  const { lockSync } = (await import("proper-lockfile")).default;
  const take = (place: string) => {
    const lock = join(place, "mutex.lock");
    fs.mkdirSync(place, { recursive: true });
    try {
      const release = lockSync(place, { lockfilePath: lock, ...NO_TAKEOVER });
      fs.symlinkSync(ownIdentity(), join(lock, HOLDER));
      return { lock, release };
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      // A lock that was left on a disk that has since turned read-only can never be cleared.
      fs.accessSync(place, fs.constants.W_OK);
      return { lock };
    }
  };
  for (
    const startedAt = performance.now();
    performance.now() - startedAt < PATIENCE;
    await sleep(3 + Math.random() * 12)
  ) {
    const { lock, release } = withMemoryFallback(folder, take);
    if (!release) {
      if (isAbandoned(lock)) await withFileLock(`${lock}.takeover`, () => clearIfAbandoned(lock));
      continue;
    }
    try {
      return section();
    } finally {
      removeFile(join(lock, HOLDER));
      release();
    }
  }
  throw new Fault(
    "unusable",
    `Another opsbot-core process is stuck holding the mutex in ${folder}. End it and try again.`,
  );
}

function clearIfAbandoned(lock: string): void {
  if (isAbandoned(lock)) fs.rmSync(lock, { recursive: true, force: true });
}

function isAbandoned(lock: string): boolean {
  const readHolder = () => ifPresent(() => fs.readlinkSync(join(lock, HOLDER)));
  const holder = readHolder();
  const state = holder === undefined ? "unknown" : processState(holder);
  // A holder that released and exited while we looked is gone too, but then the link has changed.
  if (state !== "unknown") return state === "gone" && readHolder() === holder;
  const changedAt = statIfPresent(lock)?.mtimeMs;
  return changedAt !== undefined && Math.abs(Date.now() - changedAt) > UNSEEN_LIMIT;
}
