import type { Alerts, Incident } from "../state/alerts.ts";
import { stamp } from "../system/time.ts";
import type { Facts } from "./facts.ts";
import { type Finding, LOOP } from "./finding.ts";
import { alertText, recoveryText, type Sender, summaryText } from "./messages.ts";
import { enqueue, withdraw } from "./outbox.ts";

export function incidentId({ settings }: Sender, alerts: Alerts, now: number): string {
  return `${settings.name}-${stamp(now).replace(/[-:]/g, "")}-${alerts.serial + 1}`;
}

export function openIncident(facts: Facts, alerts: Alerts, finding: Finding, since: number, now: number): Alerts {
  const { key, title, cause, detail, healsBy } = finding;
  const id = incidentId(facts, alerts, now);
  const after = key === LOOP ? (facts.completed ?? 0) : undefined;
  const incident = { id, key, title, cause, detail, since, after, healsBy, spoken: now, told: [] };
  const text = alertText(facts, finding, since, now);
  return enqueue(
    { ...alerts, open: [...alerts.open, incident] },
    { event: "alert", incident: id, cause, text, at: now },
  );
}

/** Speaks of an open incident again: a reminder, or the second alert after it failed to heal by itself. */
export function repeatIncident(
  facts: Facts,
  alerts: Alerts,
  incident: Incident,
  { event, finding }: { event: "alert" | "reminder"; finding: Finding | undefined },
  now: number,
): Alerts {
  const latest = finding ?? { ...incident, advice: `See how things stand: ${facts.command} status` };
  const title = event === "alert" ? `${incident.title}, and did not heal by itself` : `still open: ${incident.title}`;
  const advice =
    event === "alert" && finding?.healsBy ? "Open the agent's terminal and see what it shows." : latest.advice;
  const text = alertText(facts, { ...latest, title, advice }, incident.since, now);
  const healsBy = event === "alert" ? undefined : incident.healsBy;
  const open = alerts.open.map((each) => (each.id === incident.id ? { ...each, spoken: now, healsBy } : each));
  // A channel that was down all night gets the latest reminder, not every one, and no advice to wait that is outdated.
  const rest = withdraw(
    { ...alerts, open },
    (message) => message.incident === incident.id && (event === "alert" || message.event === "reminder"),
  );
  return enqueue(rest, { event, incident: incident.id, cause: latest.cause, text, at: now });
}

export function closeIncident(facts: Facts, alerts: Alerts, incident: Incident, now: number): Alerts {
  const { id, cause, told } = incident;
  const ended = incident.key === LOOP ? Math.max(facts.completed ?? now, incident.since) : now;
  const open = alerts.open.filter((each) => each.id !== id);
  const summary = { text: summaryText(facts, incident, ended), told, only: !facts.settings.liveness.notify_recovery };
  const rest = withdraw({ ...alerts, open }, (message) => message.incident === id);
  return enqueue(rest, {
    event: "recovery",
    incident: id,
    cause,
    text: recoveryText(facts, incident, ended),
    summary,
    at: now,
  });
}
