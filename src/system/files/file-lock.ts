import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Fault } from "../fault.ts";
import { runProgram } from "../process/program.ts";
import { SECOND } from "../time.ts";
import { withMemoryFallback } from "./memory-fallback.ts";

/**
 * Runs `job` while holding a kernel lock, for work that is too long for the mutex. The kernel frees it the moment its
 * holder dies. Gives undefined when another process still has it after `wait`.
 */
export async function withFileLock<T>(path: string, job: () => T | Promise<T>, wait = 0): Promise<T | undefined> {
  const fd = withMemoryFallback(path, (target) => {
    // A lock needs no more than reading, so a file that is there still serves on a read-only disk.
    if (existsSync(target)) return openSync(target, "r");
    mkdirSync(dirname(target), { recursive: true });
    return openSync(target, "a");
  });
  try {
    // The lock belongs to the open file, which we share with flock and keep after it exits.
    const result = runProgram("flock", [...(wait ? ["-w", String(wait / SECOND)] : ["-n"]), "3"], {
      stdio: ["ignore", "ignore", "pipe", fd],
      timeout: wait + 15 * SECOND,
    });
    if (result.ok) return await job();
    if (result.status === 1) return undefined;
    throw new Fault("unusable", `Cannot lock ${path}: ${result.error}. Check that its file system supports flock.`);
  } finally {
    closeSync(fd);
  }
}
