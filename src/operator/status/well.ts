import type { Status } from "./status.ts";

/** Whether the operator can leave the bot alone. */
export function isWell({ verdict }: Status): boolean {
  return verdict === "healthy" || verdict === "paused";
}
