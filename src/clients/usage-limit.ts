import type { LimitScreen } from "./client.ts";
import { CLIENTS } from "./index.ts";
import { rowsOf } from "./rows.ts";

const SIGNS = Object.values(CLIENTS).map(({ usageLimit }) => usageLimit);

/** What an agent's visible screen shows of a usage limit. */
export function readLimitScreen(capture: string): LimitScreen | undefined {
  const rows = rowsOf(capture);
  return SIGNS.map((signs) => signs.shownIn(rows)).find(Boolean);
}

/** Whether a client sends itself this prompt when a usage limit has lifted. */
export function isContinueAfterLimit(prompt: string): boolean {
  return SIGNS.some(({ continuePrompt }) => continuePrompt?.test(prompt));
}
