import * as z from "zod/mini";
import type { Repo } from "../system/git/repo.ts";
import { type Address, addressSchema } from "./alerts.ts";
import { stateFile } from "./store/state-file.ts";

const received = {
  /** What tells this message from every other. It is missing where the channel gave no id. */
  id: z.optional(z.string()),
  /** False from just before it is acted on until that is over. */
  done: z.boolean(),
};

const schema = z.object({
  /** The latest commands, oldest first. */
  commands: z.array(z.object(received)),
  /** The latest messages that became items. Only the door writes these, so no item can name an address of its own. */
  items: z.array(z.object({ ...received, key: z.string(), address: addressSchema })),
  /** How many messages came from someone who is not an operator, and the last such sender. */
  ignored: z.optional(z.object({ count: z.number(), from: z.string(), at: z.number() })),
});

export type Chat = z.output<typeof schema>;

/** How many commands, and how many items, are remembered. */
export const REMEMBERED = 1000;

/** With the memory fallback, `status` and `restart` still work from chat when the disk is full. */
export const chatFile = stateFile("chat.json", schema, { commands: [], items: [] }, { memoryFallback: true });

/** Where the message that became this item was written. Undefined for an item from any other source. */
export function addressOfItem(repo: Repo, key: string): Address | undefined {
  return chatFile.read(repo).items.find((item) => item.key === key)?.address;
}
