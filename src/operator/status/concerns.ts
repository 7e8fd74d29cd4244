import { CHECKS, LOOP } from "../../alerts/finding.ts";
import type { UnitStatus } from "../../infra/installed/status.ts";
import { decideNudge } from "../../liveness/nudge/decide.ts";
import { isMonitorUnit } from "../../system/systemd/unit-names.ts";
import { count } from "../../system/text.ts";
import { duration, MINUTE } from "../../system/time.ts";
import type { StatusFacts } from "./facts.ts";

export interface Concern {
  /** A problem makes the bot not healthy, a doubt leaves that open, and a warning does neither. */
  level: "problem" | "doubt" | "warning";
  /** One word for scripts. */
  cause: string;
  title: string;
  detail: string;
  /** The next step. A command in it starts with `Facts.command`. */
  advice: string;
}

const LEVELS = ["problem", "doubt", "warning"];

/** Everything that is wrong or unknown, the gravest first. */
export function concernsOf(observed: StatusFacts): Concern[] {
  const all = [findings, approvals, loop, agent, supervision, channels].flatMap((judge) => [...judge(observed)]);
  return all.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

const concern =
  (level: Concern["level"]) =>
  (cause: string, title: string, detail: string, advice: string): Concern => ({ level, cause, title, detail, advice });
const [problem, doubt, warning] = [concern("problem"), concern("doubt"), concern("warning")];

/** A finding that the watchdog would not report yet is only a warning, so that `status` agrees with it. */
function* findings({ decision, health, facts, timeline, now }: StatusFacts): Generator<Concern> {
  const { open } = decision.alerts;
  // A check that a cycle held up begins just after it.
  const mayYetCheck = health.checking || now < (facts.last?.at ?? 0) + timeline.grace;
  for (const { key, cause, title, detail, advice, tried } of decision.findings) {
    const hasStopped = key === LOOP || (key === CHECKS && !mayYetCheck);
    const isProblem = hasStopped || key === "settings" || open.some((incident) => incident.key === key);
    yield (isProblem ? problem : warning)(cause, title, key === "settings" ? `${detail}; ${tried}` : detail, advice);
  }
  for (const { key, cause, title, detail } of open) {
    if (decision.findings.some((finding) => finding.key === key)) continue;
    const proof = key === CHECKS ? "check" : "cycle that is completed and committed";
    yield problem(cause, title, detail, `The incident ends with the next ${proof}.`);
  }
}

function* approvals({ facts, now }: StatusFacts): Generator<Concern> {
  // The code is left out, since the agent may run `status`.
  for (const { tool, expires } of facts.approvals ?? []) {
    const detail = `it asks to use ${tool}, and waits another ${duration(expires - now)}`;
    yield warning("approval", "the agent waits for your answer", detail, `See: ${facts.command} approvals list`);
  }
}

function* loop(observed: StatusFacts): Generator<Concern> {
  const { facts, timeline, now } = observed;
  if (timeline.paused || timeline.budgetSpent || timeline.lock.state === "held" || isStopKnown(observed)) return;
  if (now < timeline.approvalUntil) return;
  // On systemd's clock a bot may sleep before its first cycle.
  if (!facts.last && facts.settings.loop.clock === "agent") {
    const absent = facts.agent?.state === "gone" || facts.agent?.state === "down";
    const advice = absent
      ? `Run: ${facts.command} start`
      : `Give the agent its loop prompt: ${facts.command} nudge --now`;
    yield problem("no-cycle", "the loop has not run yet", "no cycle has been logged", advice);
  } else if (now >= timeline.overdueAt || timeline.failure || timeline.lock.state === "abandoned") {
    const nudge = decideNudge(facts, now);
    const advice = nudge.action === "hold" ? `The nudge waits: ${nudge.detail}.` : `Run: ${facts.command} nudge`;
    const detail =
      timeline.lock.state === "abandoned" ? `the last cycle never ended: ${timeline.lock.why}` : whatWaits(facts, now);
    yield problem("overdue", "the loop is overdue", detail, advice);
  }
}

function whatWaits({ workSince, last }: StatusFacts["facts"], now: number): string {
  if (workSince !== undefined) return `work has waited ${duration(now - workSince)}`;
  return last ? `the last cycle was ${duration(now - last.at)} ago` : "no cycle has been logged";
}

/** The watchdog looks at the agent only once the loop is late, so a missing agent is reported here before that. */
function* agent(observed: StatusFacts): Generator<Concern> {
  const { agent: view, agentAlive, command } = observed.facts;
  if (!view || observed.timeline.paused || observed.decision.findings.some(({ key }) => key === LOOP)) return;
  const { state, detail } = view;
  const look = "Open the agent's terminal and see what it shows.";
  if (state === "gone" || state === "down") {
    yield agentAlive
      ? warning(state, "the agent runs where no nudge can reach it", detail, `See: ${command} doctor`)
      : problem(state, "the agent is not running", detail, `Run: ${command} start`);
  }
  if (state === "unreachable") yield doubt(state, "the runtime does not answer", detail, "Check the runtime's server.");
  // The loop goes on through its inbox.
  if (observed.facts.inbox?.state === "open") return;
  // A waiting approval has a warning of its own.
  if (observed.now < observed.timeline.approvalUntil) return;
  if (state === "unknown") yield doubt("agent-unknown", "the agent's state cannot be read", detail, look);
  if (state === "dialog" || state === "draft") yield warning(state, "the agent cannot be prompted", detail, look);
}

function* supervision({ units, facts, health, timeline, watchdogRanAt, now }: StatusFacts): Generator<Concern> {
  if (units.state === "absent") {
    const advice = `Run: ${facts.command} infra install`;
    yield problem("not-installed", "nothing watches the loop", "its systemd units are not installed", advice);
    return;
  }
  const inspect = `See: ${facts.command} infra status`;
  if (units.state === "unknown") yield doubt("units-unknown", "the units cannot be checked", units.why, inspect);
  else {
    const list = (some: UnitStatus[]) => some.map(({ name, state }) => `${name} is ${state}`).slice(0, 3);
    const off = units.units.filter(({ state }) => state !== "current");
    const broken = off.filter(({ name, state }) => !isMonitorUnit(facts.settings.name, name) && BROKEN.includes(state));
    if (broken.length > 0) {
      yield problem("units-down", "the watchdog or the nudge is out of order", list(broken).join("; "), inspect);
    } else if (!units.ok && health.units.length === 0) {
      yield warning("drift", "not every unit is current", [...units.problems, ...list(off)].join("; "), inspect);
    }
  }

  // One whole run may be missed: an install or a boot starts the timer's count again.
  const limit = 2 * facts.settings.liveness.interval_minutes * MINUTE + timeline.grace;
  if (watchdogRanAt === undefined) {
    yield problem("watchdog-silent", "the watchdog has not run yet", "no run has been recorded", inspect);
  } else if (Math.abs(now - watchdogRanAt) > limit) {
    const when = watchdogRanAt > now ? "is dated in the future" : `was ${duration(now - watchdogRanAt)} ago`;
    yield problem("watchdog-silent", "the watchdog is not running", `its last run ${when}`, inspect);
  }
}

function* channels({ health, decision, outbox, stuck, facts, now }: StatusFacts): Generator<Concern> {
  const retry = `Mend the channel, then run: ${facts.command} drill`;
  if (health.channels.length === 0) {
    const advice = `Add slack, discord, telegram, ntfy or webhook, as in: ${facts.command} channel add slack`;
    yield warning("no-channel", "nobody can be told", "opsbot.d/escalate.d/ has no script that runs", advice);
  }
  for (const { script, error } of decision.alerts.refusals) {
    const advice = `Mend it, then clear this with a message that gets through: ${facts.command} escalate test`;
    yield problem("channel-refused", `the channel ${script} fails for good`, error, advice);
  }
  for (const script of health.channels) {
    const delivery = outbox.map(({ deliveries }) => deliveries[script]).find((each) => each?.state === "retry");
    if (delivery) yield warning("channel-failing", `the channel ${script} is failing`, delivery.error, retry);
  }
  const [oldest] = stuck;
  if (oldest) {
    const title = `${count(stuck.length, "message")} reached nobody`;
    const advice = `Once a channel works, send at once with: ${facts.command} watchdog`;
    yield problem("undelivered", title, `the oldest has waited ${duration(now - oldest.at)}`, advice);
  }
}

const BROKEN = ["missing", "disabled", "failed"];

function isStopKnown({ decision }: StatusFacts): boolean {
  return [...decision.findings, ...decision.alerts.open].some(({ key }) => key === LOOP);
}
