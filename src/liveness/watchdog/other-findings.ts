import type { Finding } from "../../alerts/finding.ts";
import { CHANNEL_LOST, lostChannelAdvice } from "../../alerts/kept-channels.ts";
import type { Halt } from "../../ledger/branch/records.ts";
import { COMMIT } from "../../ledger/cycle-log/records.ts";
import { FORCED_UPDATE } from "../../ledger/forced-update.ts";
import { whereCommitted } from "../../system/git/home.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { count, oneLine } from "../../system/text.ts";
import { HOUR, MINUTE } from "../../system/time.ts";
import type { Facts, Health, Streak } from "../facts.ts";
import { budgetFindings } from "./budget-findings.ts";
import { scheduleFindings } from "./schedule.ts";

/** What is wrong around the loop. Each is an incident of its own, which ends when it is no longer found. */
export function otherFindings(facts: Facts, health: Health, now: number): Finding[] {
  const { liveness } = facts.settings;
  const grace = liveness.grace_minutes * MINUTE;
  const failing = liveness.failing_minutes * MINUTE;
  // A single failure is not reported, however long ago it was.
  const lasting = (what: string, { since, times, error }: Streak) => ({
    title: `${what} ${times > 1 ? "keeps failing" : "failed once"}`,
    detail: oneLine(error),
    tried: count(times, "attempt"),
    beganAt: since,
    patience: times > 1 ? failing : Infinity,
  });

  const findings: Finding[] = [
    ...budgetFindings(facts, now),
    ...parkings(facts, health, grace),
    ...scheduleFindings(facts, health.occurrences ?? [], now),
    ...health.units.map((trouble) => ({ ...trouble, patience: failing })),
    ...health.inputs.map((streak) => ({
      key: `input:${streak.input}`,
      cause: "input-failing",
      advice: `Mend it, and try it with: ${facts.command} check --peek`,
      ...lasting(`the input ${oneLine(streak.input)}`, streak),
    })),
  ];
  if (health.commit) {
    findings.push({
      key: `input:${COMMIT}`,
      cause: "input-failing",
      advice: health.stateBranch
        ? `See: ${facts.command} doctor`
        : "Run git status in the checkout, and mend what stops a commit.",
      ...lasting("committing the logs", health.commit),
    });
  }
  if (facts.halt) findings.push(haltFinding(facts, facts.halt));
  if (health.push && facts.halt?.cause !== "moved") {
    const advice = health.stateBranch
      ? `See: ${facts.command} doctor`
      : health.push.error.startsWith(FORCED_UPDATE)
        ? "Run that rebase in the checkout. A git push before it may bring the dropped commits back."
        : "Run git push in the checkout, and mend what it reports.";
    findings.push({
      key: "push",
      cause: "push-failing",
      advice,
      ...lasting("pushing", health.push),
    });
  }
  if (health.away) {
    findings.push({
      key: "home",
      title: "the checkout is away from its home branch",
      cause: "away-from-home",
      detail: health.away.detail,
      tried: "none of its scripts is run, so the bot reads no heartbeat",
      advice: `Return with: ${health.away.fix}`,
      patience: failing,
    });
  }
  if (health.damage) {
    const title = "its working state is damaged";
    findings.push({ key: "state", title, cause: "state-damaged", ...health.damage, patience: 0 });
  }
  if (health.lostChannels?.length) {
    findings.push({
      key: "channels",
      title: `the checkout has lost ${count(health.lostChannels.length, "channel")}`,
      cause: CHANNEL_LOST,
      detail: oneLine(health.lostChannels.map(({ name, lost }) => `${name} ${lost}`).join("; "), 600),
      tried: "messages go through the last good copy",
      advice: lostChannelAdvice(health.lostChannels),
      patience: grace,
    });
  }
  if (health.settingsFault) {
    findings.push({
      key: "settings",
      title: `the settings ${whereCommitted({ home: facts.settings.home_branch })} cannot be used`,
      cause: "settings-invalid",
      detail: oneLine(health.settingsFault, 600),
      tried: "the watchdog and the nudge carry on with the last good ones",
      advice: `Correct opsbot.json and commit it. Check with: ${facts.command} settings validate`,
      patience: grace,
    });
  }
  const clocks = facts.session?.armed?.wakes.length ?? 0;
  if (clocks > 1) {
    findings.push({
      key: "clocks",
      title: "the loop has more than one clock",
      cause: "extra-wakes",
      detail: `the agent has ${count(clocks, "wake")} armed, so cycles will double up`,
      advice: "Ask the agent to cancel all but its loop's wake.",
      patience: grace,
    });
  }
  const { limited } = facts.wakes;
  // It lasts until an hour has passed within the limit, or each freed wake would end it and the next would open it.
  if (limited && Math.abs(now - limited.at) < HOUR) {
    findings.push({
      key: "wakes",
      title: "the loop is woken too often",
      cause: "wake-limit",
      detail: `${count(liveness.max_wakes_per_hour, "wake")} in an hour, most from ${limited.source}`,
      tried: "further wakes wait for the ordinary cadence",
      advice: "Calm that source, or raise liveness.max_wakes_per_hour.",
      patience: 0,
    });
  }
  return findings;
}

function haltFinding({ command, settings }: Facts, { cause, detail, since }: Halt): Finding {
  const common = { key: "record", detail: oneLine(detail, 600), tried: "this host takes no work", beganAt: since };
  if (cause === "moved") {
    const advice = `To leave it to the other host: ${command} uninstall. To run it here, uninstall it there, then: ${command} state take-over`;
    return { ...common, title: "another host runs this bot", cause: "other-host", advice, patience: 0 };
  }
  const advice = `Mend that, and try again with: ${command} check`;
  const patience = settings.liveness.grace_minutes * MINUTE;
  return { ...common, title: "its record cannot be restored", cause: "restore-failing", advice, patience };
}

/** Items that were parked together are one incident. */
function parkings({ command }: Facts, { parked }: Health, grace: number): Finding[] {
  return [...new Set(parked.map(({ at }) => at))].map((at) => {
    const batch = parked.filter((item) => item.at === at);
    const keys = batch.slice(0, 3).map(({ key }) => oneLine(key, 100));
    return {
      key: `parked:${at}`,
      title: `${count(batch.length, "item")} parked`,
      cause: "parked",
      detail: `${keys.join(", ")}${batch.length > keys.length ? " and more" : ""}: ${batch[0]?.why}`,
      advice: `Deal with it, then: ${command} items retry|done|drop ${shellQuote(keys[0] ?? "")}`,
      beganAt: at,
      patience: batch.every(({ told }) => told) ? Infinity : grace,
    };
  });
}
