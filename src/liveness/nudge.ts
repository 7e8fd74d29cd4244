import { join } from "node:path";
import { runtimeFor } from "../runtime/index.ts";
import type { Bot } from "../state/bot.ts";
import { nudges, type Prompt } from "../state/nudges.ts";
import { askWake, deliverWakes } from "../state/wakes.ts";
import { alone } from "../system/flock.ts";
import { decideNudge, type HoldReason } from "./decide-nudge.ts";
import type { Facts } from "./facts.ts";
import { observe } from "./observe.ts";

export type Nudged =
  | { outcome: "held"; reason: HoldReason | "busy"; detail: string }
  | { outcome: "prompted" | "unconfirmed"; kind: Prompt["kind"]; detail: string };

/** Prompts the agent if that is due and safe. `wake` is the reason for a `--now`. */
export async function nudge(bot: Bot, wake?: string): Promise<Nudged> {
  const asked = wake === undefined ? undefined : await askWake(bot, wake);
  // A dry run has not stored its wake.
  const withWake = (facts: Facts) => (asked && bot.readOnly ? { ...facts, wakes: asked } : facts);
  const needsAgent = (facts: Facts) => decideNudge(withWake(facts), bot.now()).action === "look";
  const attempt = async () => act(bot, withWake(await observe(bot, needsAgent)));
  if (bot.readOnly) return attempt();
  const result = await alone(join(bot.stateDir, "nudge.running"), attempt);
  return result ?? { outcome: "held", reason: "busy", detail: "another nudge is running" };
}

async function act(bot: Bot, facts: Facts): Promise<Nudged> {
  const decision = decideNudge(facts, bot.now());
  if (decision.action === "look") return act(bot, await observe(bot, () => true));
  if (decision.action === "hold") return { outcome: "held", reason: decision.reason, detail: decision.detail };
  const { kind, detail } = decision;
  if (bot.readOnly) return { outcome: "prompted", kind, detail };

  const at = bot.now();
  const sent = await (await runtimeFor(bot)).prompt(bot.settings.loop.prompt);
  if (sent.outcome === "refused") {
    const { state, detail } = sent.agent;
    return { outcome: "held", reason: state === "idle" ? "unknown" : state, detail };
  }
  const confirmed = sent.outcome === "started";
  nudges.write(bot, [...facts.unanswered.slice(-19), { at, kind, cycle: facts.cycles, confirmed }]);
  if (!confirmed) return { outcome: "unconfirmed", kind, detail: sent.detail };
  await deliverWakes(bot, facts.wakes);
  return { outcome: "prompted", kind, detail };
}
