import { CHECKS, type Finding } from "../../alerts/finding.ts";
import { journalCommand } from "../../system/systemd/journal.ts";
import { unitName } from "../../system/systemd/unit-names.ts";
import { duration, MINUTE } from "../../system/time.ts";
import type { Timeline } from "../deadlines.ts";
import type { Facts, Health } from "../facts.ts";
import { checksLateAt } from "../sleep.ts";

/** The finding that systemd's checks have stopped. The agent may be well, and yet no input is read. */
export function checksFinding(facts: Facts, health: Health, timeline: Timeline, now: number): Finding | undefined {
  const { settings, lastCheck } = facts;
  const lateAt = checksLateAt(facts);
  // An open cycle and a halted record hold checks up, and each has a finding of its own.
  if (now < lateAt || timeline.lock.state === "held" || facts.halt) return undefined;
  const latest = lastCheck ? `the last check was ${duration(now - lastCheck.at)} ago` : "no check has been logged";
  const journal = journalCommand(unitName(settings.name, "check"));
  return {
    key: CHECKS,
    title: "its inputs are no longer checked",
    cause: "checks-stopped",
    detail: [latest, health.checking && "a check is still running", facts.otherWriter].filter(Boolean).join("; "),
    advice: facts.otherWriter
      ? "Finish or abort the git operation in the checkout."
      : `Read ${journal}, correct the cause, then run: ${facts.command} infra install`,
    since: lastCheck && lateAt - timeline.grace,
    // A slow heartbeat has its own time limit, and then fails as an input.
    patience: health.checking ? settings.liveness.watchdog_minutes * MINUTE : timeline.grace,
  };
}
