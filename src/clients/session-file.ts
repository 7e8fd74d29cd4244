import type { SessionFile } from "./client.ts";
import { CLIENTS } from "./index.ts";

/** What a process says of itself, if it is a client that keeps such a file. */
export function sessionFileOf(pid: number): SessionFile | undefined {
  return Object.values(CLIENTS)
    .map((client) => client.sessionFile?.(pid))
    .find(Boolean);
}
