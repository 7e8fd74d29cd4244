import { duration } from "../system/time.ts";
import { localTime } from "../system/zone.ts";
import type { Facts } from "./facts.ts";
import type { Finding } from "./finding.ts";

/** What, since when, the cause, what was tried and the next step, a line each. */
export function alertText({ settings, host }: Facts, finding: Finding, now: number): string {
  return [
    `${settings.mark} ${settings.name} on ${host}: ${finding.title}`,
    `Since: ${localTime(finding.since, settings.timezone)} (${duration(now - finding.since)})`,
    `Cause: ${finding.detail}`,
    finding.tried && `Tried: ${finding.tried}`,
    `Next: ${finding.advice}`,
  ]
    .filter(Boolean)
    .join("\n");
}
