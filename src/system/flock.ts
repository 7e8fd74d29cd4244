import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Fault } from "./fault.ts";
import { runProgram } from "./program.ts";
import { SECOND } from "./time.ts";

/**
 * Runs `job` while holding a kernel lock, for work that is too long for the mutex. The kernel frees it the moment its
 * holder dies. Gives undefined when another process still has it after `wait`.
 */
export async function alone<T>(path: string, job: () => T | Promise<T>, wait = 0): Promise<T | undefined> {
  mkdirSync(dirname(path), { recursive: true });
  const fd = openSync(path, "a");
  try {
    // The lock belongs to the open file, which we share with flock and keep after it exits.
    const result = runProgram("flock", ["--wait", String(wait / SECOND), "3"], {
      stdio: ["ignore", "ignore", "pipe", fd],
      timeout: wait + 15 * SECOND,
    });
    if (result.status === 1) return undefined;
    if (!result.ok) throw new Fault("unusable", `Cannot lock ${path}: ${result.error}. It comes with util-linux.`);
    return await job();
  } finally {
    closeSync(fd);
  }
}
