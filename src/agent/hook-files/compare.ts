import { isDeepStrictEqual } from "node:util";
import type { Wanted } from "./entries.ts";
import { contentOf, type Group } from "./file.ts";
import { isOurs } from "./ownership.ts";

/** An entry of ours in a file: handler `index` of group `position` of its event. */
export interface Found {
  event: string;
  position: number;
  index: number;
  group: Group;
  handler: Record<string, unknown>;
}

export type Difference =
  | { state: "missing"; wanted: Wanted }
  | { state: "current" | "stale"; wanted: Wanted; found: Found }
  | { state: "extra"; found: Found };

/** Pairs each wanted entry with one of ours in the file. Those left over come last, as `extra`. */
export function compare(text: string, entries: readonly Wanted[]): Difference[] {
  const unpaired = new Set(oursIn(text));
  const take = (fits: (found: Found) => boolean) => {
    const found = [...unpaired].find(fits);
    if (found) unpaired.delete(found);
    return found;
  };
  const exact = entries.map((wanted) => take((found) => isCurrent(found, wanted)));
  const paired = entries.map((wanted, index): Difference => {
    const found = exact[index] ?? take(({ event }) => event === wanted.event);
    return found ? { state: exact[index] ? "current" : "stale", wanted, found } : { state: "missing", wanted };
  });
  return [...paired, ...[...unpaired].map((found) => ({ state: "extra" as const, found }))];
}

export function matchesAll({ matcher }: Group): boolean {
  return !matcher || matcher === "*";
}

function isCurrent({ event, group, handler }: Found, wanted: Wanted): boolean {
  return event === wanted.event && matchesAll(group) && isDeepStrictEqual(handler, wanted.handler);
}

export function oursIn(text: string): Found[] {
  return Object.entries(contentOf(text).hooks ?? {}).flatMap(([event, groups]) =>
    groups.flatMap((group, position) =>
      (group.hooks ?? [])
        .map((handler, index) => ({ event, position, index, group, handler }))
        .filter(({ handler }) => typeof handler.command === "string" && isOurs(handler.command)),
    ),
  );
}
