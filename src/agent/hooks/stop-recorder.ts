import { readText } from "../../system/files/files.ts";
import { hookFilePath, type Target } from "../hook-files/target.ts";
import { LOOP } from "./input.ts";

/**
 * Whether the Stop entry with these members is to record the end of the loop's turn. A monitor may keep the turn
 * going, and only its own entry knows. So an entry with monitors records in place of the `other` scope's without any.
 */
export async function recordsStop(members: readonly string[], other: Target): Promise<boolean> {
  const theirs = await stopMembers(other).catch((): string[] => []);
  const hasMonitor = (names: readonly string[]) => names.some((name) => name !== LOOP);
  return hasMonitor(members) ? [...members, ...theirs].includes(LOOP) : !hasMonitor(theirs);
}

async function stopMembers(target: Target): Promise<readonly string[]> {
  const text = readText(hookFilePath(target));
  if (!text?.includes("hook event")) return [];
  return (await import("../hook-files/members.ts")).membersAt(text, "Stop");
}
