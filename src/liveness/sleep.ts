import { pauseEndsAt } from "../state/pause.ts";
import { HOUR, MINUTE } from "../system/time.ts";
import type { Facts } from "./facts.ts";

// What holds only on systemd's clock, where the agent sleeps until there is work.

/** When the agent must run a cycle although nothing waits. Infinity for never. */
export function rollCallAt({ settings, settingsChangedAt = 0, last, firstWatchedAt }: Facts): number {
  const hours = settings.loop.roll_call_hours;
  if (hours === 0) return Infinity;
  // A roll call that was turned on a moment ago has not been missed for days.
  return Math.max((last?.at ?? firstWatchedAt ?? Infinity) + hours * HOUR, settingsChangedAt);
}

/** When the unit's next check is a grace period late. */
export function checksLateAt({ settings, lastCheck, last, firstWatchedAt, pause }: Facts): number {
  if (settings.loop.clock !== "systemd") return Infinity;
  const before = lastCheck ?? last;
  const dueAt = before?.dueAt ?? before?.at ?? firstWatchedAt ?? 0;
  return Math.max(dueAt, pauseEndsAt(pause)) + settings.liveness.grace_minutes * MINUTE;
}

/** The hook that tells of an exit runs while the agent is still there, so it is looked for again after this. */
export function exitSettlesAt({ settings, session }: Facts): number {
  const exitedAt = settings.loop.clock === "systemd" && session?.exited ? session.unarmed : undefined;
  return (exitedAt ?? -Infinity) + settings.liveness.grace_minutes * MINUTE;
}

/** Whether the agent is known to be there to take a prompt. It costs no turn to tell. */
export function isAgentPresent(facts: Facts, now: number): boolean {
  if (now < exitSettlesAt(facts)) return false;
  return facts.agent ? ["idle", "working", "draft"].includes(facts.agent.state) : facts.agentAlive;
}
