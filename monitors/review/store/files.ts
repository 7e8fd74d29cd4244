// Every write of the review monitor goes through here, so that all of it is private and none follows a link.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod/mini";
import { Fault, isDiskFault, readJsonFile, replaceFile, withFileLock, withMutex } from "../../../src/monitor-api.ts";
import type { Place } from "./place.ts";

/** `name` is relative to the state folder. A missing or damaged file gives undefined. */
export function readRecord<T>(place: Place, name: string, schema: z.ZodMiniType<T>): T | undefined {
  return readJsonFile(join(place.stateDir, name), schema);
}

export function writeRecord(place: Place, name: string, value: unknown): void {
  const path = preparePath(place, name);
  explainDiskFault(place, () => replaceFile(path, `${JSON.stringify(value, null, 2)}\n`, 0o600));
}

/** Runs a short read-modify-write of the records in `folder`. */
export function withMutexIn<T>(place: Place, folder: string, section: () => T): Promise<T> {
  return withMutex(prepareFolder(place, folder), section);
}

/** Runs `job` under a lock that a kill frees. Gives undefined when another process has it. */
export function withLockIn<T>(place: Place, name: string, job: () => T | Promise<T>, wait = 0): Promise<T | undefined> {
  const path = preparePath(place, name);
  explainDiskFault(place, () => fs.closeSync(fs.openSync(path, "a", 0o600)));
  return withFileLock(path, job, wait);
}

/** Makes the folders that lead to a file, and throws if it could not be written there. */
export function preparePath(place: Place, name: string): string {
  prepareFolder(place, dirname(name));
  return refuseLink(join(place.stateDir, name));
}

function prepareFolder(place: Place, name: string): string {
  if (name !== ".") prepareFolder(place, dirname(name));
  const path = refuseLink(join(place.stateDir, name));
  explainDiskFault(place, () => {
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    // The state folder itself may be one that the user has other uses for.
    if (name !== "." && fs.statSync(path).mode & 0o077) fs.chmodSync(path, 0o700);
  });
  return path;
}

function refuseLink(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  throw new Fault("refused", `${path} is a symbolic link, and reviews are never written through one. Remove it.`);
}

function explainDiskFault(place: Place, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFault(error)) throw error;
    throw new Fault(
      "refused",
      `Cannot write in ${place.stateDir}, so nothing was recorded. In a sandbox, let it write that folder (for Codex: --add-dir, or sandbox_workspace_write.writable_roots). Otherwise check the disk and the folder's owner.`,
    );
  }
}
