import { requestRun } from "../state/flags.ts";
import { readItems, removeItems, retryItems } from "../state/items.ts";
import type { Repo } from "../system/git/repo.ts";
import { stamp } from "../system/time.ts";

export type ItemChange = "done" | "retry" | "drop";

export function listItems(repo: Repo) {
  return readItems(repo).map(({ key, input, fields, opened, attempts, parked }) => ({
    key,
    state: parked ? "parked" : "open",
    input,
    opened: stamp(opened),
    attempts,
    why: parked?.why,
    item: fields,
  }));
}

export async function changeItems(repo: Repo, change: ItemChange, keys: string[]): Promise<void> {
  await (change === "retry" ? retryItems : removeItems)(repo, keys);
  requestRun(repo, "watchdog");
}
