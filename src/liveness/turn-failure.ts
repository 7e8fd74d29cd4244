import { AT_LIMIT_MENU } from "../alerts/chat-advice.ts";
import type { Finding } from "../alerts/finding.ts";
import type { Settings } from "../settings/schema.ts";
import type { TurnFailure } from "../state/sessions.ts";
import { count } from "../system/text.ts";
import { HOUR, MINUTE, SECOND } from "../system/time.ts";
import { localTime } from "../system/zone.ts";
import type { Facts } from "./facts.ts";

/** When the agent is next worth prompting after a failed turn. */
export function retryAt({ kind, at, times, resets }: TurnFailure, { liveness }: Settings): number {
  const doubling = 2 ** Math.min(times - 1, 30);
  // Only a person can mend this. The rare try is for one who does so elsewhere, such as by adding credit.
  if (kind === "refused") return at + Math.min(doubling, 6) * HOUR;
  return resets ?? at + Math.min(liveness.grace_minutes * doubling, liveness.nudge_cooldown_minutes) * MINUTE;
}

type FailureFinding = Pick<Finding, "cause" | "detail" | "advice" | "patience" | "beganAt" | "healsBy" | "hopeless">;

/** How long a limit that names no end is waited for before the operator hears again. A session's limit lasts this long. */
const UNTIMED_LIMIT = 5 * HOUR;

/** The nudge closes the menu just as the watchdog looks, and a screen in mid-change can read as another obstacle. */
const MENU_CLOSING = 15 * SECOND;

/** What to tell the operator of failed turns. One server error is nothing yet: its retry has still to fail. */
export function failureFinding(failure: TurnFailure, facts: Facts): FailureFinding | undefined {
  const { kind: cause, said, first, times } = failure;
  const grace = facts.settings.liveness.grace_minutes * MINUTE;
  switch (cause) {
    case "plan-limit": {
      const healsBy = (failure.resets ?? failure.at + UNTIMED_LIMIT) + 5 * grace;
      const detail = `the agent is at its usage limit: ${said}`;
      const patience = facts.settings.runtime.recover && obstacleToPrompt(facts) ? MENU_CLOSING : 0;
      return { cause, detail, ...limitAdvice(failure, facts), healsBy, beganAt: failure.at, patience };
    }
    case "refused": {
      const detail = `the model's service refuses the agent: ${said}`;
      const advice = "Put the agent's login, account, credit or model right, then send it its loop prompt.";
      return { cause, detail, advice, patience: 0, hopeless: true };
    }
    case "failed-turn": {
      const detail = `${count(times, "turn")} in a row failed: ${said}`;
      const obstacle = obstacleToPrompt(facts);
      const retry = obstacle ? `It may not be retried, as ${obstacle}.` : "It is retried meanwhile.";
      const advice = `Read the agent's last turn, and check the model's service. ${retry}`;
      return times > 1 ? { cause, detail, advice, beganAt: first + grace, patience: grace } : undefined;
    }
  }
}

/** It promises a prompt only where nothing is seen to stand in its way. */
function limitAdvice({ resets }: TurnFailure, facts: Facts): Pick<Finding, "advice" | "hopeless"> {
  const { agent, settings } = facts;
  const when = `when the limit resets${resets === undefined ? "" : `, at ${localTime(resets, settings.timezone)}`}`;
  if (agent?.limit === "menu" && !settings.runtime.recover) {
    return { advice: `${AT_LIMIT_MENU} ${when}.`, hopeless: true };
  }
  const obstacle = obstacleToPrompt(facts);
  if (obstacle) return { advice: `See to the agent: ${obstacle}. That may keep it from being prompted ${when}.` };
  if (resets === undefined) return { advice: "Wait, or raise the plan's limit. It is retried meanwhile." };
  return { advice: `Nothing. It will be prompted ${when}.` };
}

/** A clause on what would keep a prompt from the agent, unless it passes or is mended without a person. */
function obstacleToPrompt({ agent, agentAlive, inbox, settings: { runtime } }: Facts): string | undefined {
  if (!agent || inbox?.state === "open" || ["idle", "working", "launching"].includes(agent.state)) return undefined;
  if (agent.limit === "menu" && runtime.recover) return undefined;
  const isRestarted = (agent.state === "gone" || agent.state === "down") && runtime.restart && !agentAlive;
  return isRestarted ? undefined : agent.detail;
}
