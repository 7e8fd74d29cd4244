import { isDeepStrictEqual } from "node:util";
import { withdrawAbandoned } from "../../agent/approvals/abandoned.ts";
import { CHECKS, LOOP } from "../../alerts/finding.ts";
import { LEDGER } from "../../ledger/files.ts";
import { endOutages, openOutages } from "../../ledger/outages.ts";
import { recordStop } from "../../ledger/stops.ts";
import { type Alerts, alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { withState } from "../../state/store/state-file.ts";
import { messageOf } from "../../system/fault.ts";
import { timelineOf } from "../deadlines.ts";
import type { Facts } from "../facts.ts";
import { observe } from "../observe.ts";
import { decideWatchdog, type WatchdogDecision } from "./decide.ts";
import { isChecking, observeHealth } from "./health.ts";
import { needsAgentState, sleepsSoundly } from "./loop-finding.ts";
import { jobsToMend } from "./mend.ts";
import { firstWatch, noteWatchdogRun } from "./records.ts";

export interface WatchdogRun extends WatchdogDecision {
  facts: Facts;
  warnings: string[];
}

/** Opens and closes incidents, and puts their messages in the outbox. It sends nothing. */
export async function watch(bot: Bot): Promise<WatchdogRun> {
  const unwithdrawn = await warningsOf("withdraw a request for approval", withdrawAbandoned(bot));
  const around = await observeHealth(bot);
  const facts = await observe(bot, (stored) => needsAgentState(stored, bot.now()));
  const health = { ...around, checking: isChecking(bot, facts) };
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
  requestRun(bot, ...jobsToMend(facts, decision, bot.now()));
  const unkept = await warningsOf(`keep ${LEDGER.outages}`, keepOutages(bot, facts, decision.alerts));
  return { ...decision, facts, warnings: [...unwithdrawn, ...unkept] };
}

/** A record that cannot be kept must not hold back an alert. */
function warningsOf(task: string, work: Promise<void>): Promise<string[]> {
  return work.then(
    () => [],
    (error: unknown) => [`Cannot ${task}: ${messageOf(error)}`],
  );
}

/** Brings the committed record in step with the incidents. */
async function keepOutages(bot: Bot, facts: Facts, { open }: Alerts): Promise<void> {
  const now = bot.now();
  const timeline = timelineOf(facts, now);
  const { lock, recoveredAt = 0 } = timeline;
  const stop = open.find(({ key }) => key === LOOP || key === CHECKS);
  await endOutages(bot, recoveredAt, () => openOutages(bot).filter(({ started }) => started < recoveredAt));
  if (!stop && sleepsSoundly(facts, timeline, now)) await endOutages(bot, now);
  if (!stop) return;
  const kind = lock.state === "abandoned" ? lock.kind : stop.cause === "restart-limit" ? "session-ended" : "stopped";
  await recordStop(bot, { seenBy: "watchdog", kind, note: stop.detail, at: stop.since });
}
