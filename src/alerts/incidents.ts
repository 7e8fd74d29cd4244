import type { Alerts, Incident } from "../state/alerts.ts";
import { stamp } from "../system/time.ts";
import { DID_NOT_HEAL } from "./chat-advice.ts";
import { type Finding, LOOP } from "./finding.ts";
import { alertText, recoveryText, type Sender, summaryText } from "./messages.ts";
import { enqueue, withdraw } from "./outbox.ts";

/** What the messages about an incident need to know of its bot. */
export interface BotFacts extends Sender {
  /** How a follow-up command for this bot starts. */
  command: string;
  /** The time of the last cycle that ran to its end and was committed. */
  completedAt?: number;
}

export function incidentId({ settings }: Pick<Sender, "settings">, alerts: Alerts, now: number): string {
  return `${settings.name}-${stamp(now).replace(/[-:]/g, "")}-${alerts.serial + 1}`;
}

export function openIncident(facts: BotFacts, alerts: Alerts, finding: Finding, since: number, now: number): Alerts {
  const { key, title, cause, detail, advice, healsBy } = finding;
  const id = incidentId(facts, alerts, now);
  const after = key === LOOP ? (facts.completedAt ?? 0) : undefined;
  const incident = { id, key, title, cause, detail, advice, since, after, healsBy, spoken: now, told: [] };
  const text = alertText(facts, finding, since, now);
  return enqueue(
    { ...alerts, open: [...alerts.open, incident] },
    { event: "alert", incident: id, cause, text, at: now },
  );
}

/** Queues another message for an open incident: a reminder, or the second alert after it failed to heal by itself. */
export function repeatIncident(
  facts: BotFacts,
  alerts: Alerts,
  incident: Incident,
  { event, finding }: { event: "alert" | "reminder"; finding: Finding | undefined },
  now: number,
): Alerts {
  const latest = finding ?? incident;
  const title = event === "alert" ? `${incident.title}, and did not heal by itself` : `still open: ${incident.title}`;
  const advice = nextStep(facts, incident, event, finding);
  const text = alertText(facts, { ...latest, title, advice }, incident.since, now);
  // A message that newly advises waiting is followed up in its turn.
  const promised = advice === finding?.advice && (finding.healsBy ?? 0) > now ? finding.healsBy : undefined;
  const healsBy = event === "alert" ? promised : (incident.healsBy ?? promised);
  const open = alerts.open.map((each) =>
    each.id === incident.id ? { ...each, detail: latest.detail, advice, spoken: now, healsBy } : each,
  );
  // A channel that was down all night gets the latest reminder, not every one, and no advice to wait that is outdated.
  const rest = withdraw(
    { ...alerts, open },
    (message) => message.incident === incident.id && (event === "alert" || message.event === "reminder"),
  );
  return enqueue(rest, { event, incident: incident.id, cause: latest.cause, text, at: now });
}

/** An open incident that nobody has heard of always has a message waiting. */
export function requeueIfUntold(
  facts: BotFacts,
  alerts: Alerts,
  incident: Incident,
  finding: Finding | undefined,
  now: number,
): Alerts {
  const { id, cause, since, told } = incident;
  if (told.length > 0 || alerts.outbox.some((message) => message.incident === id)) return alerts;
  const advice = nextStep(facts, incident, "reminder", finding);
  const text = alertText(facts, { ...(finding ?? incident), advice }, since, now);
  return enqueue(alerts, { event: "alert", incident: id, cause, text, at: now });
}

/** If the cause is no longer seen, the last advice is repeated. Once waiting has failed, it is not advised again. */
function nextStep(
  { command }: BotFacts,
  incident: Incident,
  event: "alert" | "reminder",
  finding: Finding | undefined,
) {
  const advisesWaiting = (finding ?? incident).healsBy !== undefined && !finding?.hopeless;
  if (advisesWaiting && (event === "alert" || incident.advice === DID_NOT_HEAL)) return DID_NOT_HEAL;
  return (finding ?? incident).advice ?? `See how things stand: ${command} status`;
}

/** `stillWrong` are the titles of the troubles that outlast it. */
export function closeIncident(
  facts: BotFacts,
  alerts: Alerts,
  incident: Incident,
  stillWrong: readonly string[],
  now: number,
): Alerts {
  const { id, cause, told } = incident;
  const ended = incident.key === LOOP ? Math.max(facts.completedAt ?? now, incident.since) : now;
  const open = alerts.open.filter((each) => each.id !== id);
  const summary = {
    text: summaryText(facts, incident, ended, stillWrong),
    told,
    only: !facts.settings.liveness.notify_recovery,
  };
  const rest = withdraw({ ...alerts, open }, (message) => message.incident === id);
  return enqueue(rest, {
    event: "recovery",
    incident: id,
    cause,
    text: recoveryText(facts, incident, ended, stillWrong),
    summary,
    at: now,
  });
}
