import type { Item } from "../../state/items.ts";

/** Open items are read whole by every cycle. Past these sizes, further ones are left where they are. */
const MAX_BYTES = { source: 16 << 20, total: 256 << 20 };
/** About what the store keeps beside an item's fields. */
const RECORD_BYTES = 100;

/** What shares the digest and the backlog with the others: a heartbeat, or one emitter in the inbox. */
export function sourceOf({ input, emitter }: Pick<Item, "input" | "emitter">): string {
  return emitter ? `${input}/${emitter}` : input;
}

/** How many bytes of items each source has open. */
export type Backlog = ReturnType<typeof measureBacklog>;

export function measureBacklog(items: readonly Item[]) {
  const bySource = new Map<string, number>();
  let total = 0;
  const add = (source: string, bytes: number) => {
    bySource.set(source, (bySource.get(source) ?? 0) + bytes);
    total += bytes;
  };
  for (const item of items) {
    const bytes = Buffer.byteLength(JSON.stringify(item));
    // No cycle closes a parked item, so it must not hold up its source.
    if (item.parked) total += bytes;
    else add(sourceOf(item), bytes);
  }
  return {
    /** Counts NDJSON that is about to become so many open items. */
    add: (source: string, text: string, count: number) => add(source, Buffer.byteLength(text) + count * RECORD_BYTES),
    /** Which limit keeps the source from being read now, if one does. */
    limitReached(source: string): keyof typeof MAX_BYTES | undefined {
      if (total >= MAX_BYTES.total) return "total";
      return (bySource.get(source) ?? 0) >= MAX_BYTES.source ? "source" : undefined;
    },
  };
}

export function describeLimit(limit: keyof typeof MAX_BYTES): string {
  const what = limit === "source" ? "its open items" : "the open and parked items";
  return `not read, because ${what} have reached the limit of ${MAX_BYTES[limit] >> 20} MiB; finish or drop some`;
}
