import { compare, type Found, matchesAll } from "./compare.ts";
import type { Wanted } from "./entries.ts";
import { contentOf } from "./file.ts";
import { removeValue, setValue } from "./json-edit.ts";

/**
 * The text with exactly the wanted entries of ours. New ones go last and stale ones are replaced where they stand.
 * With `keepPositions`, a group that we vacate stays, empty, if another follows it.
 */
export function reconcile(text: string, wanted: readonly Wanted[], keepPositions: boolean): string {
  // One edit at a time, since each moves what follows it, and from the end, so that no vacated group stays for nothing.
  const next = compare(text, wanted).filter(({ state }) => state !== "current");
  const difference = next.findLast(({ state }) => state === "extra") ?? next[0];
  if (!difference) return text;
  const edited =
    difference.state === "missing"
      ? add(text, difference.wanted)
      : (difference.state === "stale" && replace(text, difference.found, difference.wanted)) ||
        remove(text, difference.found, keepPositions);
  return reconcile(edited, wanted, keepPositions);
}

function add(text: string, { event, handler }: Wanted): string {
  return setValue(text, ["hooks", event, contentOf(text).hooks?.[event]?.length ?? 0], { hooks: [handler] });
}

/** Undefined when the entry shares a matcher that it must not have, and so has to move. */
function replace(text: string, { event, position, index, group }: Found, { handler }: Wanted): string | undefined {
  if (matchesAll(group)) return setValue(text, ["hooks", event, position, "hooks", index], handler);
  return group.hooks?.length === 1 ? setValue(text, ["hooks", event, position], { hooks: [handler] }) : undefined;
}

function remove(text: string, { event, position, index, group }: Found, keepPositions: boolean): string {
  const hooks = contentOf(text).hooks ?? {};
  const groups = hooks[event]?.length ?? 0;
  if (group.hooks?.length !== 1 || (keepPositions && position < groups - 1)) {
    return removeValue(text, ["hooks", event, position, "hooks", index]);
  }
  if (groups > 1) return removeValue(text, ["hooks", event, position]);
  return removeValue(text, Object.keys(hooks).length > 1 ? ["hooks", event] : ["hooks"]);
}
