import type { Settings } from "../settings/schema.ts";
import type { Incident } from "../state/alerts.ts";
import { duration } from "../system/time.ts";
import { localTime } from "../system/zone.ts";
import { adviceToSend } from "./chat-advice.ts";
import type { Finding } from "./finding.ts";

export interface Sender {
  settings: Settings;
  host: string;
}

export function headline({ settings, host }: Sender, news: string): string {
  return `${settings.mark} ${settings.name} on ${host}: ${news}`;
}

/** What, since when, the cause, what was tried and the next step, a line each. */
export function alertText(
  from: Sender,
  finding: Pick<Finding, "title" | "detail" | "tried" | "advice" | "cause" | "healsBy">,
  since: number,
  now: number,
): string {
  const lines = [
    headline(from, finding.title),
    `Since: ${localTime(since, from.settings.timezone)} (${duration(now - since)})`,
    `Cause: ${finding.detail}`,
    finding.tried && `Tried: ${finding.tried}`,
    `Next: ${adviceToSend(from.settings, finding)}`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function recoveryText(
  from: Sender,
  { title, since }: Pick<Incident, "title" | "since">,
  ended: number,
  stillWrong: readonly string[],
): string {
  const lines = [
    headline(from, `recovered after ${duration(ended - since)}`),
    `Was: ${title}`,
    stillWrong.length > 0 && `Still wrong: ${stillWrong.join("; ")}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** For an operator whom the alert never reached. */
export function summaryText(from: Sender, incident: Incident, ended: number, stillWrong: readonly string[]): string {
  return [
    recoveryText(from, incident, ended, stillWrong),
    `Since: ${localTime(incident.since, from.settings.timezone)}`,
    `Cause: ${incident.detail}`,
    `Next: Nothing${stillWrong.length > 0 ? " for this one" : ""}. It was over before the alert could reach you.`,
  ].join("\n");
}
