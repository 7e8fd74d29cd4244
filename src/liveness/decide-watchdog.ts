import type { Alerts, Incident } from "../state/alerts.ts";
import { stamp } from "../system/time.ts";
import type { Facts } from "./facts.ts";
import { LOOP } from "./finding.ts";
import { loopTrouble } from "./loop-trouble.ts";
import { alertText } from "./messages.ts";

export interface WatchdogDecision {
  /** What to store. */
  alerts: Alerts;
  opened: Incident[];
  closed: Incident[];
}

export function decideWatchdog(facts: Facts, before: Alerts, now: number): WatchdogDecision {
  const closed = before.open.filter(({ after }) => (facts.completed ?? 0) > (after ?? 0));
  const open = before.open.filter((incident) => !closed.includes(incident));
  const finding = loopTrouble(facts, now);
  if (!finding || open.some(({ key }) => key === LOOP)) return { alerts: { ...before, open }, opened: [], closed };

  const { key, title, cause, detail, since } = finding;
  const id = `${facts.settings.name}-${key}-${stamp(since).replace(/[-:]/g, "")}`;
  const incident = { id, key, title, cause, detail, since, after: facts.completed };
  const message = { id, incident: id, text: alertText(facts, finding, now), at: now, deliveries: {} };
  return { alerts: { open: [...open, incident], outbox: [...before.outbox, message] }, opened: [incident], closed };
}
