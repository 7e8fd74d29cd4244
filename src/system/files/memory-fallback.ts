import { existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../fault.ts";
import { removeFile } from "./files.ts";
import { runtimeFolder } from "./folders.ts";
import { removeDeadTemporaryFiles, temporaryFileIn } from "./temporary.ts";

const REFUSALS: Record<string, string> = {
  ENOSPC: "is full",
  EDQUOT: "is over its quota",
  EROFS: "is read-only",
  EACCES: "refuses to be written",
  EPERM: "refuses to be written",
  EIO: "gives I/O errors",
};

/** Whether an error is the disk's refusal to take a write. */
export function isDiskFault(error: unknown): boolean {
  // A recursive mkdir that is refused reports the folder as missing.
  const masked =
    codeOf(error) === "ENOENT" && error instanceof Error && "syscall" in error && error.syscall === "mkdir";
  return masked || (codeOf(error) ?? "") in REFUSALS;
}

/** Why nothing can be written in a folder, such as `is full`. */
export function whyUnwritable(folder: string): string | undefined {
  const probe = temporaryFileIn(folder);
  removeDeadTemporaryFiles(folder);
  try {
    writeFileSync(probe, "probe");
    return undefined;
  } catch (error) {
    return REFUSALS[codeOf(error) ?? ""];
  } finally {
    if (existsSync(probe)) removeFile(probe);
  }
}

/** The stand-in for `path`, in memory, while its disk takes no writes. It lasts until the next boot. */
export function existingMemoryCopy(path: string): string | undefined {
  const root = memoryRoot();
  return existsSync(join(root, path)) && isOurs(root) ? join(root, path) : undefined;
}

/** Runs `write` on `path`, or on its stand-in if the disk refuses. */
export function withMemoryFallback<T>(path: string, write: (path: string) => T): T {
  try {
    return write(path);
  } catch (error) {
    if (!isDiskFault(error)) throw error;
    const root = memoryRoot();
    mkdirSync(root, { recursive: true, mode: 0o700 });
    if (!isOurs(root)) throw error;
    return write(join(root, path));
  }
}

function memoryRoot(): string {
  const runtime = runtimeFolder();
  return existsSync(runtime) ? join(runtime, "opsbot-spare") : `/dev/shm/opsbot-spare-${process.getuid?.()}`;
}

/** Anyone can make a folder in /dev/shm. */
function isOurs(root: string): boolean {
  const stats = lstatSync(root);
  return stats.isDirectory() && stats.uid === process.getuid?.();
}
