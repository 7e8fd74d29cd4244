import { readdirSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ownIdentity, processState } from "../process/identity.ts";
import { HOUR } from "../time.ts";

/**
 * This process's one temporary file in a folder. The name says who writes it, so that a dead writer's can be told from a
 * live one's. It is a dotfile, so that it is never taken for a script or a unit.
 */
export function temporaryFileIn(folder: string): string {
  return join(folder, `.opsbot-${ownIdentity().replaceAll(":", "_")}.tmp`);
}

/** Removes the temporary files that killed processes left in a folder. */
export function removeDeadTemporaryFiles(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const writer = /^\.opsbot-(.*)\.tmp$/.exec(name)?.[1];
      if (writer !== undefined && isAbandoned(join(folder, name), writer)) unlinkSync(join(folder, name));
    }
  } catch {
    // The folder is missing or read-only, or another process is sweeping it. No write may fail for that.
  }
}

function isAbandoned(path: string, writer: string): boolean {
  const state = processState(writer.replaceAll("_", ":"));
  return state === "gone" || (state === "unknown" && Date.now() - statSync(path).mtimeMs > HOUR);
}
