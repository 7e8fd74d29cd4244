import { isDeepStrictEqual } from "node:util";
import { LOOP } from "../../alerts/finding.ts";
import { type Alerts, alerts } from "../../alerts/store.ts";
import { endOutages, openOutages, recordStop } from "../../ledger/outages.ts";
import type { Bot } from "../../state/bot/open.ts";
import { pauseEnd } from "../../state/pause.ts";
import { withState } from "../../state/store/state-file.ts";
import { messageOf } from "../../system/fault.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { observe } from "../observe.ts";
import { decideWatchdog, type WatchdogDecision } from "./decide.ts";
import { observeHealth } from "./health.ts";
import { needsAgentState } from "./loop-finding.ts";
import { firstWatch, noteWatchdogRun } from "./records.ts";

export interface WatchdogRun extends WatchdogDecision {
  facts: Facts;
  warnings: string[];
}

/** Opens and closes incidents, and puts their messages in the outbox. It sends nothing. */
export async function watch(bot: Bot): Promise<WatchdogRun> {
  const health = await observeHealth(bot);
  const facts = await observe(bot, (stored) => needsAgentState(timelineOf(stored, bot.now()), bot.now()));
  if (!facts.last && facts.firstWatchedAt === undefined) firstWatch.write(bot, bot.now());

  const stored = alerts.read(bot);
  let decision = decideWatchdog(facts, health, stored, bot.now());
  if (!isDeepStrictEqual(decision.alerts, stored)) {
    decision = await withState(bot, () => {
      const final = decideWatchdog(facts, health, alerts.read(bot), bot.now());
      alerts.write(bot, final.alerts);
      return final;
    });
  }
  noteWatchdogRun(bot);
  // The message matters more than its record.
  const warnings = await keepOutages(bot, facts, decision.alerts).then(
    () => [],
    (error: unknown) => [`Cannot keep logs/outages.jsonl: ${messageOf(error)}`],
  );
  return { ...decision, facts, warnings };
}

/** Brings the committed record in step with the incidents. */
async function keepOutages(bot: Bot, facts: Facts, { open }: Alerts): Promise<void> {
  const { lock, paused, recoveredAt = 0 } = timelineOf(facts, bot.now());
  await endOutages(bot, recoveredAt, () => openOutages(bot).filter(({ started }) => started < recoveredAt));
  const stop = open.find(({ key }) => key === LOOP);
  if (!stop || paused) return;
  const kind = lock.state === "abandoned" ? lock.kind : stop.cause === "restart-limit" ? "session-ended" : "stopped";
  await recordStop(bot, { kind, started: Math.max(stop.since, pauseEnd(facts.pause)), ended: null, note: stop.detail });
}
