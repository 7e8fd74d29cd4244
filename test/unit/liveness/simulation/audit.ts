// The promises, judged by what really happened. The limits are written out here, and not taken from the decisions.

import type { Message } from "../../../../src/alerts/store.ts";
import { HOUR, MINUTE, SECOND } from "../../../../src/system/time.ts";
import { CHANNELS, type Rule, type Trouble, violate, type World } from "./world.ts";

export type Sent = Pick<Message, "event" | "incident" | "cause" | "text" | "at">;

const GRACE = 2 * MINUTE;
/** The period of the backstop timers, which is how often a sleeping loop is looked at. */
const INTERVAL = 10 * MINUTE;
const SILENCE = 60 * MINUTE;
const WAKE_COOLDOWN = 10 * MINUTE;
const WAKES_AN_HOUR = 30;
const LONGEST_BACKOFF = 5 * MINUTE;
/** From a boot to the first run of the timers. */
const FIRST_RUN = 5 * SECOND;

export const saysToWait = ({ text }: { text: string }): boolean => text.includes("It is being restarted");

/** Reports what should have happened by now, given that nothing has changed since the last event. */
export function judgeDelays(world: World): void {
  const { agent, stop, clock, host } = world;
  if (!host.up) return;
  if (agent.state === "idle" && !agent.inCycle) {
    if (clock.now > wakePossible(world) + 5 * SECOND) lapse(world, "lost wake", "a wake that could be delivered waits");
    // An agent that was busy at the deadline is looked at again each grace period.
    const overdue = world.workDue + GRACE;
    const nudgeDue = agent.since < overdue ? overdue : agent.since + GRACE;
    if (world.unanswered === undefined && clock.now > nudgeDue + 2 * SECOND)
      lapse(world, "late nudge", "the loop is overdue and the agent is idle");
  }
  for (const [channel, failed] of world.sendFailed) {
    if (clock.now > Math.max(failed, host.booted + FIRST_RUN) + LONGEST_BACKOFF + 5 * SECOND)
      lapse(world, "late alert", `${channel} was not tried again`);
  }
  if (stop) judgeAlert(world, stop, alertDue(world));
  // A check is due when it was promised, but not during a cycle.
  const checkDue = Math.max(world.disk.lastCheck?.dueAt ?? 0, world.disk.last?.at ?? 0, agent.since) + GRACE;
  if (world.checkStop && !world.disk.lock) judgeAlert(world, world.checkStop, checkDue + INTERVAL + GRACE);
}

function judgeAlert(world: World, stop: Trouble, due: number): void {
  const { clock, host } = world;
  for (const channel of CHANNELS) {
    const possible = Math.max(
      host.booted + FIRST_RUN + 5 * GRACE,
      (world.channelDownUntil[channel] ?? 0) + LONGEST_BACKOFF,
    );
    if (clock.now > Math.max(due, possible) + 5 * SECOND && heard(stop, channel, "alert").length === 0)
      lapse(world, "late alert", `${channel} has not heard of a ${stop.cause.kind}`);
  }
}

/** Files a message under the trouble that it is about, and gives that. */
export function judgeMessage(world: World, channel: string, message: Sent): Trouble | undefined {
  const { now } = world.clock;
  const trouble = subjectOf(world, message);
  if (!trouble) {
    violate(world, "false alarm", message.text);
    return undefined;
  }
  const earlier = heard(trouble, channel, message.event);
  const mayRepeat = message.event === "alert" && earlier.length === 1 && earlier.every(saysToWait);
  if (earlier.length > 0 && !mayRepeat) violate(world, "repeated or missing", `again: ${message.text}`);
  if (message.event === "recovery" && now < (trouble.ended ?? Infinity))
    violate(world, "repeated or missing", `not over yet: ${message.text}`);
  trouble.heard.push({ ...message, channel, at: now });
  return trouble;
}

export function judgeEnding(world: World): void {
  if (world.wakeAsked !== undefined) violate(world, "lost wake", "a wake was never answered");
  if (world.stop) violate(world, "late alert", `a ${world.stop.cause.kind} was never mended`);
  for (const trouble of [...world.stops, ...world.checkStops, ...world.storms].filter(
    (each) => each.heard.length > 0,
  )) {
    for (const channel of CHANNELS.filter((each) => heard(trouble, each, "recovery").length === 0))
      violate(world, "repeated or missing", `${channel} never heard that a ${trouble.cause.kind} was over`);
  }
}

function wakePossible({ wakeAsked, agent, unanswered = -Infinity, urged }: World): number {
  if (wakeAsked === undefined) return Infinity;
  return Math.max(wakeAsked, agent.since, unanswered + WAKE_COOLDOWN, (urged.at(-WAKES_AN_HOUR) ?? -Infinity) + HOUR);
}

function alertDue({ agent, workDue }: World): number {
  const isDead = agent.state === "gone" || agent.state === "down";
  if (workDue === Infinity) return isDead ? agent.since + INTERVAL + GRACE : Infinity;
  // A draft keeps out the next prompt, and holds up no cycle that is open.
  const isBlocked = isDead || agent.state === "dialog" || (agent.state === "draft" && !agent.inCycle);
  return Math.min(workDue + SILENCE, isBlocked ? Math.max(workDue, agent.since) + 2 * GRACE : Infinity);
}

function subjectOf({ stops, checkStops, storms }: World, { event, cause, incident, at }: Sent): Trouble | undefined {
  const troubles = cause === "wake-limit" ? storms : cause === "checks-stopped" ? checkStops : stops;
  const known = troubles.findLast((each) => each.heard.some((message) => message.incident === incident));
  if (known && event === "recovery") return known;
  // The wake limit counts the last hour, so it is felt for a while after the monitor has calmed down.
  const lingers = cause === "wake-limit" ? 2 * HOUR : 5 * SECOND;
  return troubles.findLast(({ began, ended = Infinity }) => began + GRACE - SECOND <= at && at <= ended + lingers);
}

function heard(trouble: Trouble, channel: string, event: Sent["event"]): Trouble["heard"] {
  return trouble.heard.filter((each) => each.channel === channel && each.event === event);
}

/** One report for a lapse that goes on. */
function lapse(world: World, rule: Rule, what: string): void {
  const last = world.violations.findLast((each) => each.rule === rule);
  if (!last || last.at < world.agent.since) violate(world, rule, what);
}
