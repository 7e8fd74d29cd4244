import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Fault } from "../fault.ts";
import { ownIdentity, processState } from "../process/identity.ts";
import { DAY, SECOND } from "../time.ts";
import { withFileLock } from "./file-lock.ts";
import { ifPresent, removeFile } from "./files.ts";
import { withMemoryFallback } from "./memory-fallback.ts";

const PATIENCE = 30 * SECOND;
/** How long a holder that we cannot see is believed to be alive. */
const UNSEEN_LIMIT = 2 * SECOND;
// The library's own takeover of a stale lock lets several racers win. `update` sets a timer, so it must stay finite.
const NO_TAKEOVER = { stale: Infinity, update: DAY, onCompromised() {} };
// The library's lock is a folder, which names nobody. A link is made as atomically, and its target is our name.
const AS_SIGNED_LINK = {
  mkdirSync: (path: string) => fs.symlinkSync(ownIdentity(), path),
  rmdirSync: removeFile,
  statSync: fs.lstatSync,
  utimesSync: () => {},
};

/** Runs a short, synchronous read-modify-write section while no other process runs one for `folder`. */
export async function withMutex<T>(folder: string, section: () => T): Promise<T> {
  const { lockSync } = (await import("proper-lockfile")).default;
  const take = (place: string) => {
    const link = join(place, "mutex.holder");
    fs.mkdirSync(place, { recursive: true });
    try {
      const options = { lockfilePath: link, realpath: false, fs: AS_SIGNED_LINK, ...NO_TAKEOVER };
      return { link, release: lockSync(place, options) };
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      // One that was left on a disk that has since turned read-only can never be cleared.
      fs.accessSync(place, fs.constants.W_OK);
      return { link };
    }
  };
  for (const started = performance.now(); performance.now() - started < PATIENCE; await sleep(3 + Math.random() * 12)) {
    const { link, release } = withMemoryFallback(folder, take);
    if (!release) {
      if (isAbandoned(link)) await withFileLock(`${link}.takeover`, () => isAbandoned(link) && removeFile(link));
      continue;
    }
    try {
      return section();
    } finally {
      release();
    }
  }
  throw new Fault(
    "unusable",
    `Another opsbot-core process is stuck holding the mutex in ${folder}. End it and try again.`,
  );
}

function isAbandoned(link: string): boolean {
  const holder = () => ifPresent(() => fs.readlinkSync(link));
  const owner = holder();
  if (owner === undefined) return false;
  const fate = processState(owner);
  // A holder that released and exited while we looked is gone too, but then the link has changed.
  if (fate !== "unknown") return fate === "gone" && holder() === owner;
  const taken = ifPresent(() => fs.lstatSync(link).mtimeMs);
  return taken !== undefined && Math.abs(Date.now() - taken) > UNSEEN_LIMIT;
}
