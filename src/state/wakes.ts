import * as z from "zod/mini";
import type { Repo } from "../system/repo.ts";
import { oneLine } from "../system/text.ts";
import { stateFile } from "./store.ts";

// Requests are numbered, because whole-second times cannot say whether one came before or after a check began.
const schema = z.object({
  /** The number of the latest request. */
  asked: z.number(),
  /** The latest request that a check has answered. */
  checked: z.number(),
  /** The latest request that the agent has been prompted for. */
  delivered: z.number(),
  /** What the unanswered requests were for. */
  reasons: z.array(z.object({ number: z.number(), text: z.string() })),
});

export type Wakes = z.output<typeof schema>;

const MAX_REASONS = 10;
const file = stateFile("wakes.json", schema, { asked: 0, checked: 0, delivered: 0, reasons: [] });

export const readWakes = (repo: Repo): Wakes => file.read(repo);

export function askWake(repo: Repo, reason: string): Promise<Wakes> {
  const text = oneLine(reason);
  return file.update(repo, (wakes) => {
    const number = wakes.asked + 1;
    const reasons = text ? [...wakes.reasons.filter((each) => each.text !== text), { number, text }] : wakes.reasons;
    return { ...wakes, asked: number, reasons: reasons.slice(-MAX_REASONS) };
  });
}

/** Records that a check, which began with `before` on disk, has been logged. */
export async function answerWakes(repo: Repo, before: Wakes): Promise<void> {
  if (before.checked >= before.asked) return;
  await file.update(repo, (wakes) => ({
    ...wakes,
    checked: before.asked,
    reasons: wakes.reasons.filter(({ number }) => number > before.asked),
  }));
}

export function isWaiting(wakes: Wakes): boolean {
  return wakes.asked > Math.max(wakes.checked, wakes.delivered);
}

/** Records that the agent was prompted for what `before` held. */
export async function deliverWakes(repo: Repo, before: Wakes): Promise<void> {
  if (isWaiting(before)) await file.update(repo, (wakes) => ({ ...wakes, delivered: before.asked }));
}
