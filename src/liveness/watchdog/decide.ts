import { CHECKS, type Finding, LOOP } from "../../alerts/finding.ts";
import { closeIncident, openIncident, repeatIncident, requeueIfUntold } from "../../alerts/incidents.ts";
import { CHANNEL_LOST } from "../../alerts/kept-channels.ts";
import { dueAt, sendable, settle, withdraw } from "../../alerts/outbox.ts";
import type { Alerts, Incident } from "../../state/alerts.ts";
import { pauseEndsAt } from "../../state/pause.ts";
import { HOUR, MINUTE, wholeSeconds } from "../../system/time.ts";
import { earliestAfter, type Timeline, timelineOf } from "../deadlines.ts";
import type { Facts, Health } from "../facts.ts";
import { exitSettlesAt } from "../sleep.ts";
import { checksFinding } from "./checks-finding.ts";
import { awaitsAgent, loopFinding, sleepsSoundly } from "./loop-finding.ts";
import { otherFindings } from "./other-findings.ts";

export interface WatchdogDecision {
  /** What to store. */
  alerts: Alerts;
  /** Everything that is wrong now, told or not. */
  findings: Finding[];
  opened: Incident[];
  closed: Incident[];
  /** The escalation scripts that have a message due. */
  send: string[];
  /** When the answer could next change with nothing else happening. */
  nextAt?: number;
}

/** What every stage reads. */
interface Situation {
  facts: Facts;
  health: Health;
  timeline: Timeline;
  findings: Finding[];
  now: number;
}

export function decideWatchdog(facts: Facts, health: Health, before: Alerts, now: number): WatchdogDecision {
  const timeline = timelineOf(facts, now);
  const findings = [
    loopFinding(facts, timeline, now),
    checksFinding(facts, health, timeline, now),
    ...otherFindings(facts, health, now),
  ].filter((finding) => finding !== undefined);
  const situation = { facts, health, timeline, findings, now };

  const { alerts: afterClose, closed } = close(situation, before);
  const afterRemind = remind(situation, afterClose);
  const { alerts: afterOpen, opened, openTimes } = open(situation, afterRemind);
  const { alerts, scripts, sendTimes } = send(situation, afterOpen);

  const nextAt = earliestAfter(now, [...openTimes, ...sendTimes, ...recheckTimes(situation, alerts)]);
  return { alerts, findings, opened, closed, send: scripts, nextAt };
}

/** Ends the incidents that are over. */
function close(situation: Situation, alerts: Alerts): { alerts: Alerts; closed: Incident[] } {
  const { facts, findings, now } = situation;
  const closed = alerts.open.filter((incident) => isOver(situation, incident));
  const lasting = [
    ...alerts.open.filter((each) => !closed.includes(each)),
    ...findings.filter(({ key }) => key !== LOOP),
  ];
  const stillWrong = [...new Map(lasting.map(({ key, title }) => [key, title])).values()];
  return { alerts: closed.reduce((sofar, each) => closeIncident(facts, sofar, each, stillWrong, now), alerts), closed };
}

/** Queues a message for each open incident that is due another, or that nobody has heard of. */
function remind(situation: Situation, alerts: Alerts): Alerts {
  const { facts, now } = situation;
  return alerts.open.reduce((sofar, incident) => {
    const finding = findingFor(situation, incident);
    const { event, at } = nextMessage(situation, incident);
    return now >= at
      ? repeatIncident(facts, sofar, incident, { event, finding }, now)
      : requeueIfUntold(facts, sofar, incident, finding, now);
  }, alerts);
}

/** Opens an incident for each finding that has lasted long enough. `openTimes` says when the others will have. */
function open(
  { facts, timeline, findings, now }: Situation,
  before: Alerts,
): { alerts: Alerts; opened: Incident[]; openTimes: number[] } {
  let alerts = before;
  const suspects: Alerts["suspects"] = {};
  const openTimes: number[] = [];
  for (const finding of timeline.paused ? [] : findings) {
    if (alerts.open.some(({ key }) => key === finding.key)) continue;
    const seenAt = Math.min(before.suspects[finding.key] ?? now, now);
    const beganAt = finding.beganAt !== undefined && finding.beganAt <= now + timeline.grace ? finding.beganAt : seenAt;
    const openAt = Math.max(beganAt + finding.patience, timeline.alertsHeldUntil);
    if (now >= openAt) alerts = openIncident(facts, alerts, finding, finding.since ?? beganAt, now);
    else {
      suspects[finding.key] = seenAt;
      openTimes.push(openAt);
    }
  }
  return { alerts: { ...alerts, suspects }, opened: alerts.open.slice(before.open.length), openTimes };
}

/** Drops the messages that need nothing more, and names the scripts that have one due. */
function send(
  { health: { channels }, timeline, now }: Situation,
  before: Alerts,
): { alerts: Alerts; scripts: string[]; sendTimes: number[] } {
  // With no channel left, the operator has deleted the last good copy too, and so wants none.
  const wanted = channels.length > 0 ? before : withdraw(before, ({ cause }) => cause === CHANNEL_LOST);
  const alerts = settle(wanted, channels, now);
  const waiting = sendable(alerts, timeline.paused);
  const sendAt = (script: string) => Math.min(...waiting.map((message) => dueAt(message, script, now)));
  return { alerts, scripts: channels.filter((script) => sendAt(script) <= now), sendTimes: channels.map(sendAt) };
}

function findingFor({ findings }: Situation, { key }: Incident): Finding | undefined {
  return findings.find((finding) => finding.key === key);
}

/** A stopped loop is one incident whatever its cause. Like stopped checks, it ends only on proof. */
function isOver(situation: Situation, incident: Incident): boolean {
  const { facts, timeline, now } = situation;
  if (incident.key === LOOP) return hasCycledSince(situation, incident) || sleepsSoundly(facts, timeline, now);
  if (incident.key === CHECKS && facts.settings.loop.clock === "systemd")
    return now < (facts.lastCheck?.dueAt ?? 0) + timeline.grace;
  return !findingFor(situation, incident);
}

function hasCycledSince({ facts: { timeJump }, timeline }: Situation, { after = 0 }: Incident): boolean {
  const { recoveredAt = 0 } = timeline;
  // An incident from before the clock went back is dated later than the cycles that followed it.
  const isByOldClock = timeJump?.cyclesBefore !== undefined && after > timeJump.at;
  return recoveredAt > after || (isByOldClock && recoveredAt >= wholeSeconds(timeJump.at));
}

/** An open incident's next message: a reminder, or a second alert when it has not healed as the first one said. */
function nextMessage(situation: Situation, incident: Incident): { event: "alert" | "reminder"; at: number } {
  const { facts, timeline, now } = situation;
  const finding = findingFor(situation, incident);
  // The loop runs, and only its failing commits keep the incident open. They have an incident of their own.
  if (incident.key === LOOP && facts.uncommitted && !finding) return { event: "reminder", at: Infinity };
  const remindAt = Math.min(incident.spoken, now) + (facts.settings.liveness.remind_minutes ?? Infinity) * MINUTE;
  const alertAt = secondAlertAt(situation, incident, finding);
  const at = Math.max(Math.min(alertAt, remindAt), timeline.alertsHeldUntil);
  return { event: alertAt <= remindAt ? "alert" : "reminder", at };
}

function secondAlertAt({ facts, now }: Situation, incident: Incident, finding: Finding | undefined): number {
  const { healsBy, cause, advice } = incident;
  if (healsBy === undefined) return Infinity;
  if (finding?.hopeless && finding.advice !== advice) return now;
  const turn = facts.session?.turn;
  const isBackAtWork = cause === "plan-limit" && turn?.state === "running" && facts.agent?.state === "working";
  // Only a cycle ends the incident, and the first one after a limit may be long.
  return isBackAtWork ? Math.max(healsBy, turn.at + facts.settings.liveness.watchdog_minutes * MINUTE) : healsBy;
}

/** When a reminder falls due, or a finding may come or go with nothing to tell us. */
function recheckTimes(situation: Situation, alerts: Alerts): (number | undefined)[] {
  const { facts, health, timeline, now } = situation;
  const reminders = alerts.open.map((incident) => nextMessage(situation, incident).at);
  if (timeline.paused) return [...reminders, pauseEndsAt(facts.pause)];
  const { grace, overdueAt, outageAt, attendedUntil } = timeline;
  const stopped = alerts.open.some(({ key }) => key === LOOP);
  // Nothing tells us of a dialog, or of the commit that follows an edit, so those are looked for each grace period.
  const polling = (!stopped && awaitsAgent(timeline, now)) || now - (health.settingsSavedAt ?? 0) < 5 * grace;
  return [
    ...reminders,
    ...(stopped ? [] : [overdueAt, outageAt, attendedUntil]),
    exitSettlesAt(facts),
    facts.sampleAt,
    // A client reports its usage limit a moment before it opens the menu.
    timeline.failure?.kind === "plan-limit" ? timeline.failure.at + grace : undefined,
    polling ? now + grace : undefined,
    ...(health.occurrences ?? []).map(({ at, within }) => at + within),
    facts.budget?.stop?.until,
    facts.wakes.limited && facts.wakes.limited.at + HOUR,
  ];
}
