import { MINUTE } from "../../system/time.ts";
import type { Timeline } from "../deadlines.ts";
import type { Facts } from "../facts.ts";

/** When the agent is to be sent `/compact`, should it rest until then. Infinity if it is not. */
export function compactAt({ settings, session, context = 0, compacted, cycles }: Facts, timeline: Timeline): number {
  if (context <= (settings.loop.compact_above_tokens ?? Infinity)) return Infinity;
  if (session?.turn?.state !== "ended" || session.exited || timeline.failure || timeline.lock.state !== "free")
    return Infinity;
  // The size that is known may be the old one until the model answers again.
  if (compacted?.cycle === cycles) return Infinity;
  // By default three minutes, when the model's five-minute cache still holds the context.
  const restedAt = session.turn.at + 1.5 * timeline.grace;
  // A limit that is below the size of a compacted context must not cost a compaction after each cycle.
  return Math.max(restedAt, (compacted?.at ?? 0) + settings.liveness.nudge_cooldown_minutes * MINUTE);
}
