import { type Finding, LOOP } from "../../alerts/finding.ts";
import { closeIncident, openIncident, repeatIncident, requeueIfUntold } from "../../alerts/incidents.ts";
import { CHANNEL_LOST } from "../../alerts/kept-channels.ts";
import { dueAt, sendable, settle, withdraw } from "../../alerts/outbox.ts";
import type { Alerts, Incident } from "../../alerts/store.ts";
import { pauseEnd } from "../../state/pause.ts";
import { HOUR, MINUTE, wholeSeconds } from "../../system/time.ts";
import { earliestAfter, type Timeline, timelineOf } from "../deadlines.ts";
import type { Facts, Health } from "../facts.ts";
import { loopFinding, needsAgentState } from "./loop-finding.ts";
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

export function decideWatchdog(facts: Facts, health: Health, before: Alerts, now: number): WatchdogDecision {
  const timeline = timelineOf(facts, now);
  const loop = loopFinding(facts, timeline, now);
  const findings = [...(loop ? [loop] : []), ...otherFindings(facts, health, now)];
  const found = (key: string) => findings.find((finding) => finding.key === key);
  const deadlines: (number | undefined)[] = [];

  // A stopped loop is one incident however its cause changes, and only a complete cycle ends it.
  const closed = before.open.filter((incident) =>
    incident.key === LOOP ? hasCycledSince(facts, timeline, incident) : !found(incident.key),
  );
  const lasting = [
    ...before.open.filter((each) => !closed.includes(each)),
    ...findings.filter(({ key }) => key !== LOOP),
  ];
  const stillWrong = [...new Map(lasting.map(({ key, title }) => [key, title])).values()];
  let alerts = closed.reduce((sofar, incident) => closeIncident(facts, sofar, incident, stillWrong, now), before);

  for (const incident of alerts.open) {
    const finding = found(incident.key);
    const { event, at } = nextWord(facts, incident, finding, now);
    const due = Math.max(at, timeline.alertsHeldUntil);
    if (now >= due) alerts = repeatIncident(facts, alerts, incident, { event, finding }, now);
    else alerts = requeueIfUntold(facts, alerts, incident, finding, now);
  }

  const suspects: Alerts["suspects"] = {};
  const carried = alerts.open.length;
  for (const finding of timeline.paused ? [] : findings) {
    if (alerts.open.some(({ key }) => key === finding.key)) continue;
    const seen = Math.min(before.suspects[finding.key] ?? now, now);
    const beganAt = finding.beganAt !== undefined && finding.beganAt <= now + timeline.grace ? finding.beganAt : seen;
    const due = Math.max(beganAt + finding.patience, timeline.alertsHeldUntil);
    if (now >= due) alerts = openIncident(facts, alerts, finding, finding.since ?? beganAt, now);
    else {
      suspects[finding.key] = seen;
      deadlines.push(due);
    }
  }

  // The operator has deleted the last copy too, and wants no channel.
  if (health.channels.length === 0) alerts = withdraw(alerts, ({ cause }) => cause === CHANNEL_LOST);
  alerts = settle({ ...alerts, suspects }, health.channels, now);
  const waiting = sendable(alerts, timeline.paused);
  const offers = health.channels.map((script) => ({
    script,
    at: Math.min(...waiting.map((each) => dueAt(each, script, now))),
  }));
  deadlines.push(
    ...alerts.open.map((incident) =>
      Math.max(nextWord(facts, incident, found(incident.key), now).at, timeline.alertsHeldUntil),
    ),
    ...offers.map(({ at }) => at),
    ...thingsToWatch(facts, health, timeline, alerts, now),
  );
  const send = offers.filter(({ at }) => at <= now).map(({ script }) => script);
  return { alerts, findings, opened: alerts.open.slice(carried), closed, send, nextAt: earliestAfter(now, deadlines) };
}

function hasCycledSince({ hostBreak }: Facts, { recoveredAt = 0 }: Timeline, { after = 0 }: Incident): boolean {
  // A time from before the clock went back is later than the cycles that followed it.
  const outrun = hostBreak?.cyclesBefore !== undefined && after > hostBreak.at;
  return recoveredAt > after || (outrun && recoveredAt >= wholeSeconds(hostBreak.at));
}

/** When an open incident is next spoken of, and how. */
function nextWord({ settings, uncommitted }: Facts, incident: Incident, finding: Finding | undefined, now: number) {
  // The loop runs, and only its commits keep the incident open. They have an incident of their own.
  if (incident.key === LOOP && uncommitted && !finding) return { event: "reminder" as const, at: Infinity };
  const remind = Math.min(incident.spoken, now) + (settings.liveness.remind_minutes ?? Infinity) * MINUTE;
  const unhealed = incident.healsBy !== undefined && finding?.hopeless ? now : (incident.healsBy ?? Infinity);
  return unhealed <= remind ? { event: "alert" as const, at: unhealed } : { event: "reminder" as const, at: remind };
}

function thingsToWatch(
  facts: Facts,
  health: Health,
  timeline: Timeline,
  alerts: Alerts,
  now: number,
): (number | undefined)[] {
  const { grace, overdueAt, outageAt } = timeline;
  if (timeline.paused) return [pauseEnd(facts.pause)];
  const stopped = alerts.open.some(({ key }) => key === LOOP);
  // Nothing tells us of a dialog, or of the commit that follows an edit, so those are looked for each grace period.
  const polling = (!stopped && needsAgentState(timeline, now)) || now - (health.settingsSavedAt ?? 0) < 5 * grace;
  return [
    ...(stopped ? [] : [overdueAt, outageAt, timeline.attendedUntil]),
    polling ? now + grace : undefined,
    facts.wakes.limited && facts.wakes.limited.at + HOUR,
  ];
}
