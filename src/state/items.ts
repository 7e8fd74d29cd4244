import * as z from "zod/mini";
import { Fault } from "../system/fault.ts";
import type { Repo } from "../system/git/repo.ts";
import { oneLine } from "../system/text.ts";
import { interruptedStall } from "./recovery.ts";
import { stateFile } from "./store/state-file.ts";

const itemSchema = z.object({
  key: z.string(),
  /** The seen keys that it added, where those are not just `key`. */
  keys: z.optional(z.array(z.string())),
  /** The heartbeat that reported it. */
  input: z.string(),
  /** For an item from the inbox, the script that emitted it. */
  emitter: z.optional(z.string()),
  /** Everything that the heartbeat printed, the key included. */
  fields: z.custom<Record<string, unknown>>(
    (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  ),
  opened: z.number(),
  /** Whether the agent has seen it, in a cycle or in a bare check. */
  shown: z.boolean(),
  /** The cycles that showed it, none of which finished. */
  attempts: z.number(),
  /** The serial number of the last of those. */
  cycle: z.optional(z.number()),
  /** When `items retry` last brought it back from being parked. */
  retried: z.optional(z.number()),
  /** What its cycle was denied for want of an answer. The cycle's end then parks it, and does not close it. */
  unapproved: z.optional(z.string()),
  /** Since when it is no longer shown, and why. `told` is set where the operator needs no alert about that. */
  parked: z.optional(z.object({ at: z.number(), why: z.string(), told: z.optional(z.boolean()) })),
});

export type Item = z.output<typeof itemSchema>;

/** The `input` of the item that `drill --agent` opens. No script's name has a slash. */
export const DRILL_INPUT = "opsbot/drill";

const MAX_ATTEMPTS = 3;
export const itemsFile = stateFile("items.json", z.array(itemSchema), []);

/** Open and parked items, oldest first. */
export const readItems = (repo: Repo): Item[] => itemsFile.read(repo);

/** Opens items. One that is already here under the same key is replaced. */
export async function openItems(repo: Repo, arrived: readonly Item[]): Promise<void> {
  if (arrived.length === 0) return;
  await itemsFile.update(repo, (items) => [
    ...new Map([...items, ...arrived].map((item) => [item.key, item])).values(),
  ]);
}

/** Parks what three cycles failed to finish, and gives what is still open. */
export async function parkExhausted(repo: Repo): Promise<Item[]> {
  const exhausted = (item: Item) => !item.parked && item.attempts >= MAX_ATTEMPTS;
  let items = itemsFile.read(repo);
  if (items.some(exhausted)) {
    const stall = interruptedStall(repo);
    const last = stall ? `; the last was ended after ${stall}` : "";
    items = await park(repo, exhausted, `${MAX_ATTEMPTS} cycles began on it and none finished${last}`);
  }
  return items.filter((item) => !item.parked);
}

/** The item of a drill that was killed is dropped instead, since nobody needs to hear of it. */
export function park(repo: Repo, select: (item: Item) => boolean, why: string): Promise<Item[]> {
  const parked = { at: repo.now(), why };
  const setAside = (item: Item) => (item.input === DRILL_INPUT ? [] : { ...item, parked });
  return itemsFile.update(repo, (items) => items.flatMap((item) => (select(item) ? setAside(item) : item)));
}

/** Records that items reached the agent, in the given cycle or outside any. */
export async function markShown(repo: Repo, shown: readonly Item[], cycle: number | undefined): Promise<void> {
  if (shown.length === 0) return;
  const keys = new Set(shown.map((item) => item.key));
  const mark = (item: Item) => ({
    ...item,
    shown: true,
    cycle,
    unapproved: undefined,
    attempts: item.attempts + (cycle === undefined ? 0 : 1),
  });
  await itemsFile.update(repo, (items) => items.map((item) => (keys.has(item.key) ? mark(item) : item)));
}

/** For a cycle that was stopped through no fault of its items. */
export async function takeBackAttempt(repo: Repo, cycle: number): Promise<void> {
  const forgive = (item: Item) => ({ ...item, attempts: item.attempts - 1, cycle: undefined });
  await itemsFile.update(repo, (items) => items.map((item) => (item.cycle === cycle ? forgive(item) : item)));
}

export async function markUnapproved(repo: Repo, keys: readonly string[], unapproved: string): Promise<void> {
  await itemsFile.update(repo, (items) =>
    items.map((item) => (keys.includes(item.key) ? { ...item, unapproved } : item)),
  );
}

/** Closes the items that a cycle showed. Those that it had no room for stay open. */
export async function closeShown(repo: Repo, cycle: number): Promise<void> {
  const closes = (item: Item) => item.cycle === cycle;
  const at = repo.now();
  const close = ({ unapproved: why, ...item }: Item) =>
    why ? { ...item, cycle: undefined, parked: { at, why, told: true } } : [];
  if (!itemsFile.read(repo).some(closes)) return;
  await itemsFile.update(repo, (items) => items.flatMap((item) => (closes(item) ? close(item) : item)));
}

export async function removeItems(repo: Repo, keys: readonly string[]): Promise<void> {
  await changeNamed(repo, keys, () => []);
}

export async function removeDrillItems(repo: Repo): Promise<void> {
  await itemsFile.update(repo, (items) => items.filter(({ input }) => input !== DRILL_INPUT));
}

export async function retryItems(repo: Repo, keys: readonly string[]): Promise<void> {
  await changeNamed(repo, keys, (item) => [
    { ...item, attempts: 0, cycle: undefined, parked: undefined, retried: item.parked ? repo.now() : item.retried },
  ]);
}

function changeNamed(repo: Repo, keys: readonly string[], change: (item: Item) => Item[]): Promise<Item[]> {
  return itemsFile.update(repo, (items) => {
    const known = new Set(items.map((item) => item.key));
    const unknown = keys.find((key) => !known.has(key));
    if (unknown !== undefined) {
      throw new Fault("refused", `No open or parked item has the key "${oneLine(unknown)}". See "items list".`);
    }
    const named = new Set(keys);
    return items.flatMap((item) => (named.has(item.key) ? change(item) : [item]));
  });
}
