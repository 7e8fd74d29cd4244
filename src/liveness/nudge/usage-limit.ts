import type { Timeline } from "../deadlines.ts";
import type { Facts } from "../facts.ts";

type MenuDecision = { action: "look" } | { action: "close-menu"; detail: string };

/** Closes the menu that a usage limit leaves on the screen, as soon as it is seen. Esc chooses none of its entries. */
export function decideLimitMenu({ settings, agent }: Facts, { failure }: Timeline): MenuDecision | undefined {
  if (!settings.runtime.recover) return undefined;
  if (!agent) return failure?.kind === "plan-limit" ? { action: "look" } : undefined;
  return agent.limit === "menu" ? { action: "close-menu", detail: agent.detail } : undefined;
}

/** A client that says it will go on by itself gets a grace period to do so, or the two prompts could collide. */
export function ownContinueAwaitedUntil({ agent }: Facts, { failure, grace }: Timeline): number {
  return agent?.limit === "waiting" ? (failure?.resets ?? -Infinity) + grace : -Infinity;
}
