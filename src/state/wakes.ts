import * as z from "zod/mini";
import type { Settings } from "../settings/schema.ts";
import type { Repo } from "../system/git/repo.ts";
import { oneLine } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { stateFile } from "./store/state-file.ts";

// Requests are numbered, because whole-second times cannot say whether one came before or after a check began.
const schema = z.object({
  /** The number of the latest request. */
  asked: z.number(),
  /** The latest request that a check has answered. */
  checked: z.number(),
  /** The latest request that the agent has been prompted for, or told `next 0` for. */
  delivered: z.number(),
  /** What the unanswered requests were for. */
  reasons: z.array(z.object({ number: z.number(), text: z.string() })),
  /** Who asked last. */
  source: z.string(),
  /** The wakes of the last hour. */
  spent: z.array(z.object({ at: z.number(), source: z.string() })),
  /** The last request that came with the hour's wakes used up, and who had used most. */
  limited: z.optional(z.object({ at: z.number(), source: z.string() })),
});

export type Wakes = z.output<typeof schema>;

export interface WakeRequest {
  reason: string;
  /** The script that asks, if one does. */
  script?: string;
}

export const NO_WAKES: Wakes = { asked: 0, checked: 0, delivered: 0, reasons: [], source: "", spent: [] };

const MAX_REASONS = 10;
export const wakesFile = stateFile("wakes.json", schema, NO_WAKES, { memoryFallback: true });

export const readWakes = (repo: Repo): Wakes => wakesFile.read(repo);
export const updateWakes = (repo: Repo, change: (wakes: Wakes) => Wakes): Promise<Wakes> =>
  wakesFile.update(repo, change);

export function isWaiting(wakes: Wakes): boolean {
  return wakes.asked > Math.max(wakes.checked, wakes.delivered);
}

/** When the hourly limit next allows a wake. */
export function allowedAt(wakes: Wakes, { liveness }: Settings, now: number): number {
  const limit = liveness.max_wakes_per_hour;
  return limit === 0 ? Infinity : Math.max(now, (spentLately(wakes, now).at(-limit)?.at ?? -Infinity) + HOUR);
}

export function withRequest(wakes: Wakes, { reason, script }: WakeRequest, settings: Settings, now: number): Wakes {
  const number = wakes.asked + 1;
  const text = oneLine(reason);
  const reasons = text ? [...wakes.reasons.filter((each) => each.text !== text), { number, text }] : wakes.reasons;
  const source =
    [script && oneLine(script), text && `"${oneLine(text, 80)}"`].filter(Boolean).join(": ") || "nudge --now";
  const over = settings.liveness.max_wakes_per_hour > 0 && allowedAt(wakes, settings, now) > now;
  const limited = over ? { at: now, source: busiest(wakes.spent) } : wakes.limited;
  return { ...wakes, asked: number, reasons: reasons.slice(-MAX_REASONS), source, limited };
}

/** Takes back the request for `reason`. The wake stays if anyone else has asked for it too. */
export function withoutRequest(wakes: Wakes, reason: string): Wakes {
  const own = wakes.reasons.find(({ text }) => text === reason);
  const only = own?.number === wakes.asked && wakes.checked === wakes.asked - 1;
  return only ? withAnswer(wakes, wakes.asked) : { ...wakes, reasons: wakes.reasons.filter((each) => each !== own) };
}

/** The agent was told to cycle for the requests up to `number`. A nudge that was due anyway costs no wake. */
export function withDelivery(wakes: Wakes, number: number, cost: "wake" | "nudge", now: number): Wakes {
  const spent = [...spentLately(wakes, now), ...(cost === "wake" ? [{ at: now, source: wakes.source }] : [])];
  return { ...wakes, delivered: Math.max(wakes.delivered, number), spent };
}

/** A check, which began after request `number`, has been logged. */
export function withAnswer(wakes: Wakes, number: number): Wakes {
  return { ...wakes, checked: number, reasons: wakes.reasons.filter((reason) => reason.number > number) };
}

function spentLately({ spent }: Wakes, now: number): Wakes["spent"] {
  return spent.filter(({ at }) => at > now - HOUR && at <= now);
}

/** The latest request of the script that asked most. Its reasons may differ each time. */
function busiest(spent: Wakes["spent"]): string {
  const asker = (source: string) => source.replace(/: ".*/, "");
  const share = (source: string) => spent.filter((each) => asker(each.source) === asker(source)).length;
  return spent.map(({ source }) => source).reduce((most, source) => (share(source) >= share(most) ? source : most), "");
}
