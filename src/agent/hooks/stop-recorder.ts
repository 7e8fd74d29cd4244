import { readText } from "../../system/files/files.ts";
import { membersAt } from "../hook-files/members.ts";
import { hookFilePath, type Target } from "../hook-files/target.ts";
import { LOOP } from "./input.ts";

/**
 * Whether the Stop entry with these members is to record the end of the loop's turn. A monitor may keep the turn
 * going, and only its own entry knows. So an entry with monitors records in place of the `other` scope's without any.
 */
export function recordsStop(members: readonly string[], other: Target): boolean {
  const theirs = stopMembers(other);
  const hasMonitor = (names: readonly string[]) => names.some((name) => name !== LOOP);
  return hasMonitor(members) ? [...members, ...theirs].includes(LOOP) : !hasMonitor(theirs);
}

function stopMembers(target: Target): readonly string[] {
  try {
    const text = readText(hookFilePath(target));
    return text?.includes("hook event") ? membersAt(text, "Stop") : [];
  } catch {
    return [];
  }
}
