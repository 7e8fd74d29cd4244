import { outputLimit } from "../../clients/session.ts";
import type { Item } from "../../state/items.ts";
import { sourceOf } from "../items/backlog.ts";

/** The share of a page that an item may take before it is set aside in a file. */
const ONE_ITEM = 0.75;
/** Kept free for each source with no item on the page yet: enough for a heading and the name of a file. */
const FIRST_ITEM = 400;

/** An item's text, and a way to replace that with a pointer to a file. */
export type Render = (item: Item, index: number) => { whole: string; setAside: () => string };

interface Queue {
  /** Its items with their positions, newest first. */
  entries: [number, Item][];
  used: number;
}

/**
 * The items that fit beside `frame`, with their text, oldest first. The source that has had the least room goes next,
 * and each gets its oldest item in, if only as a pointer.
 */
export function fillPage(items: readonly Item[], frame: string, render: Render): { item: Item; block: string }[] {
  const { room, sizeOf } = outputLimit();
  const page: { index: number; item: Item; block: string }[] = [];
  const queues = queuesOf(items);
  let left = room - sizeOf(frame);
  while (queues.size > 0) {
    const queue = [...queues].reduce((least, each) => (each.used < least.used ? each : least));
    const [index, item] = queue.entries.pop() ?? [];
    if (index === undefined || !item) {
      queues.delete(queue);
      continue;
    }
    const { whole, setAside } = render(item, index);
    const unserved = [...queues].filter((each) => each !== queue && each.used === 0).length;
    const allowed = queue.used === 0 ? Math.max(left - unserved * FIRST_ITEM, FIRST_ITEM) : Infinity;
    const block = sizeOf(whole) > Math.min(room * ONE_ITEM, allowed) ? setAside() : whole;
    const size = sizeOf(block) + 2;
    if (size > left && page.length > 0) {
      queues.delete(queue);
      continue;
    }
    page.push({ index, item, block });
    queue.used += size;
    left -= size;
  }
  return page.sort((a, b) => a.index - b.index);
}

function queuesOf(items: readonly Item[]): Set<Queue> {
  const queues = new Map<string, Queue>();
  for (const [index, item] of items.entries()) {
    const queue = queues.get(sourceOf(item)) ?? { entries: [], used: 0 };
    queue.entries.push([index, item]);
    queues.set(sourceOf(item), queue);
  }
  for (const { entries } of queues.values()) entries.reverse();
  return new Set(queues.values());
}
