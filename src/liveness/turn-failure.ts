import type { Finding } from "../alerts/finding.ts";
import type { Settings } from "../settings/schema.ts";
import type { TurnFailure } from "../state/sessions.ts";
import { count } from "../system/text.ts";
import { HOUR, MINUTE } from "../system/time.ts";
import { localTime } from "../system/zone.ts";

/** When the agent is next worth prompting after a failed turn. */
export function retryAt({ kind, at, times, resets }: TurnFailure, { liveness }: Settings): number {
  const doubling = 2 ** Math.min(times - 1, 30);
  // Only a person can mend this. The rare try is for one who does so elsewhere, such as by adding credit.
  if (kind === "refused") return at + Math.min(doubling, 6) * HOUR;
  return resets ?? at + Math.min(liveness.grace_minutes * doubling, liveness.nudge_cooldown_minutes) * MINUTE;
}

/** What to tell the operator of failed turns. One server error is nothing yet: its retry has still to fail. */
export function failureFinding(
  failure: TurnFailure,
  settings: Settings,
): Pick<Finding, "cause" | "detail" | "advice" | "patience" | "beganAt" | "healsBy"> | undefined {
  const { kind: cause, said, first, times, resets } = failure;
  const grace = settings.liveness.grace_minutes * MINUTE;
  switch (cause) {
    case "plan-limit": {
      const base = { cause, detail: `the agent is at its usage limit: ${said}`, patience: 0 };
      if (resets === undefined) return { ...base, advice: "Wait, or raise the plan's limit. It is retried meanwhile." };
      const advice = `Nothing. It will be prompted when the limit resets, at ${localTime(resets, settings.timezone)}.`;
      return { ...base, advice, healsBy: resets + 5 * grace };
    }
    case "refused": {
      const advice = "Log the agent in again or add credit, then send it its loop prompt.";
      return { cause, detail: `the model's service refuses the agent: ${said}`, advice, patience: 0 };
    }
    case "failed-turn": {
      const detail = `${count(times, "turn")} in a row failed: ${said}`;
      const advice = "Read the agent's last turn, and check the model's service. It is retried meanwhile.";
      return times > 1 ? { cause, detail, advice, beganAt: first + grace, patience: grace } : undefined;
    }
  }
}
