import type { Settings } from "../../settings/schema.ts";
import { LOOP } from "../hooks/input.ts";
import { type Found, oursIn } from "./compare.ts";
import { type Entry, LOOP_SLOTS, SLOTS, type Slot } from "./entries.ts";
import type { Target } from "./target.ts";

/** The loop's slots in a hook file. The user's own file may serve another bot, which has approvals where this has none. */
export function loopSlots(target: Target, text: string, settings: Settings | undefined): readonly Slot[] {
  const decides = settings && target.scope === "project";
  const hasApprovals = settings?.approvals || (!decides && membersAt(text, "PermissionRequest").includes(LOOP));
  return hasApprovals ? [...LOOP_SLOTS, "PermissionRequest"] : LOOP_SLOTS;
}

/** The entries that a hook file is to hold once `member` is in exactly these slots. The file names the other members. */
export function entriesWith(text: string, member: string, slots: readonly Slot[]): Entry[] {
  return SLOTS.map((slot) => {
    const others = membersAt(text, slot).filter((each) => each !== member);
    return { slot, members: [...new Set(slots.includes(slot) ? [member, ...others] : others)].sort() };
  }).filter(({ members }) => members.length > 0);
}

export function membersAt(text: string, slot: Slot): string[] {
  return oursIn(text)
    .filter((each) => slotOf(each) === slot)
    .flatMap(membersOf);
}

/** Everyone who is a member of some entry in a hook file. */
export function membersIn(text: string): string[] {
  return oursIn(text).flatMap(membersOf);
}

function slotOf({ event, handler }: Found): string {
  if (handler.asyncRewake !== true) return event;
  return event === "SessionStart" ? "FirstIdle" : "Idle";
}

function membersOf({ handler }: Found): string[] {
  return / --with=([a-z,]+) --client \w+( --global)?$/.exec(String(handler.command))?.[1]?.split(",") ?? [LOOP];
}
