import { type Alerts, alerts } from "../state/alerts.ts";
import type { Bot } from "../state/bot.ts";
import { firstWatch } from "../state/first-watch.ts";
import { endOutages, openOutages, recordStop } from "../state/outages.ts";
import { withState } from "../state/store.ts";
import { decideWatchdog, type WatchdogDecision } from "./decide-watchdog.ts";
import type { Facts } from "./facts.ts";
import { LOOP } from "./finding.ts";
import { observe } from "./observe.ts";

export interface Watched extends WatchdogDecision {
  facts: Facts;
}

export async function watchdog(bot: Bot): Promise<Watched> {
  const decide = (facts: Facts) => decideWatchdog(facts, alerts.read(bot), bot.now());
  const facts = await observe(bot, (stored) => decide(stored).opened.length > 0);
  if (!facts.last && facts.watchedSince === undefined) firstWatch.write(bot, bot.now());

  let decision = decide(facts);
  if (decision.opened.length + decision.closed.length > 0) {
    decision = await withState(bot, () => {
      const final = decide(facts);
      alerts.write(bot, final.alerts);
      return final;
    });
  }
  await keepOutages(bot, facts, decision.alerts);
  if (bot.readOnly || decision.alerts.outbox.length === 0) return { ...decision, facts };
  await (await import("./deliver.ts")).deliver(bot);
  return { ...decision, facts, alerts: alerts.read(bot) };
}

/** Brings the committed record in step with the incidents. */
async function keepOutages(bot: Bot, { completed = 0 }: Facts, { open }: Alerts): Promise<void> {
  await endOutages(bot, completed, () => openOutages(bot).filter(({ started }) => started < completed));
  const stop = open.find(({ key }) => key === LOOP);
  if (stop) await recordStop(bot, { kind: "stopped", started: stop.since, ended: null, note: stop.detail });
}
