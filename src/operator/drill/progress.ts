import { timelineOf } from "../../liveness/deadlines.ts";
import type { Facts } from "../../liveness/facts.ts";
import { decideNudge } from "../../liveness/nudge/decide.ts";

export interface ItemProgress {
  /** How far the item has come, and what holds it there. */
  detail: string;
  fix: string;
  /** Whether it may move on with nobody's help. */
  waiting: boolean;
}

/** Where a drill's item stands. `shown` is whether a cycle has put it before the agent. */
export function itemProgress(facts: Facts, shown: boolean, now: number): ItemProgress {
  const { agent, command, session } = facts;
  const { failure, lock, prompts } = timelineOf(facts, now);
  const prompted = prompts.length > 0;
  const stage = shown
    ? "the agent got the item but has not ended its cycle"
    : lock.state === "held"
      ? "the item waits behind an open cycle"
      : prompted
        ? "the agent was prompted but has begun no cycle"
        : "the agent has not been prompted";
  const stuck = (why: string, words = "attach") => ({
    detail: `${stage}: ${why}`,
    fix: `${command} ${words}`,
    waiting: false,
  });
  const waiting = (why: string, words?: string) => ({ ...stuck(why, words), waiting: true });

  const decision = decideNudge(facts, now);
  const hold = decision.action === "hold" ? decision : undefined;
  if (hold?.reason === "paused") return stuck(hold.detail, facts.pause?.stop ? "start" : "resume");
  switch (agent?.state) {
    case "dialog":
      return stuck(agent.detail);
    case "gone":
    case "down":
      return decision.action === "restart" ? waiting(agent.detail, "start") : stuck(agent.detail, "start");
    case "unreachable":
      return stuck(agent.detail, "doctor");
    case "working":
    case "launching":
    case "unknown":
      return waiting(agent.detail);
  }
  if (failure) return stuck(`its last turn failed: ${failure.said}`);
  if (session?.turn?.state === "background") return waiting("it has work running in the background");
  if (shown || prompted) return stuck("its turn is over");
  if (hold?.reason === "draft" && facts.inbox?.state !== "open") return stuck(hold.detail);
  return hold ? waiting(hold.detail, "status") : waiting("the nudge's unit has not acted", "journal");
}
