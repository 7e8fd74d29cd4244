import type { Alerts, Delivery, Message } from "../state/alerts.ts";
import { DAY, MINUTE, SECOND } from "../system/time.ts";

/** The exit code by which a script says that trying again is pointless until it is mended: EX_CONFIG. */
export const PERMANENT_FAILURE = 78;

const BACKOFF = { first: 3 * SECOND, longest: 5 * MINUTE };
/** How long a message is kept for scripts that still fail, once somebody has had it or all have refused it. */
const KEEP = 7 * DAY;

type Unqueued = Omit<Message, "id" | "deliveries">;

export function enqueue(alerts: Alerts, message: Unqueued, deliveries: Message["deliveries"] = {}): Alerts {
  const serial = alerts.serial + 1;
  return { ...alerts, serial, outbox: [...alerts.outbox, { ...message, id: serial, deliveries }] };
}

/** Enqueues an escalation in the place of an identical one that still waits, so that a script gets the two as one. */
export function enqueueFolded(alerts: Alerts, message: Unqueued): Alerts {
  const same = alerts.outbox.find(({ cause, text }) => cause === message.cause && text === message.text);
  if (!same) return enqueue(alerts, message);
  // While another script works, one that is backing off goes on doing so.
  const backoffs = Object.entries(same.deliveries).filter(
    ([, delivery]) => hasReachedAnyone(same) && delivery.state === "retry" && delivery.at > message.at,
  );
  const rest = withdraw(alerts, (each) => each === same);
  return enqueue(rest, { ...message, times: (same.times ?? 1) + 1 }, Object.fromEntries(backoffs));
}

export function withdraw(alerts: Alerts, select: (message: Message) => boolean): Alerts {
  return { ...alerts, outbox: alerts.outbox.filter((message) => !select(message)) };
}

export function isFor(message: Message, script: string): boolean {
  return (message.script ?? script) === script;
}

/** When a script should next be offered a message: never, if it has answered for good. */
export function dueAt(message: Message, script: string, now: number): number {
  const delivery = message.deliveries[script];
  if (!isFor(message, script)) return Infinity;
  if (message.summary?.only && message.summary.told.includes(script)) return Infinity;
  if (!delivery) return now;
  if (delivery.state === "sent" || (delivery.state === "refused" && !isUntoldAlert(message))) return Infinity;
  const { at = now } = delivery;
  // Only a clock that stepped back puts a retry further off than the longest backoff.
  return at > now + BACKOFF.longest ? now : at;
}

/** Whether it tells of an open incident and has reached nobody. An incident's end withdraws its messages. */
function isUntoldAlert(message: Message): boolean {
  return isOfOpenIncident(message) && !hasReachedAnyone(message);
}

function isOfOpenIncident({ event, cause }: Message): boolean {
  return (event === "alert" || event === "reminder") && cause !== "escalate";
}

export function isBackingOff({ outbox }: Alerts, script: string, now: number): boolean {
  return outbox.some((message) => message.deliveries[script]?.state === "retry" && dueAt(message, script, now) > now);
}

/** A pause holds back incidents, but not their recoveries, nor escalations, replies and questions. */
export function sendable({ outbox }: Alerts, paused: boolean): Message[] {
  return outbox.filter((message) => !paused || !isOfOpenIncident(message) || message.choices !== undefined);
}

export function textFor({ text, summary, times }: Message, script: string): string {
  if (times) return `${text}\n(said ${times} times)`;
  return summary && !summary.told.includes(script) ? summary.text : text;
}

export function hasReachedAnyone({ deliveries, summary }: Message): boolean {
  return (
    Object.values(deliveries).some(({ state }) => state === "sent") ||
    (summary?.only === true && summary.told.length > 0)
  );
}

export interface Attempt {
  message: Message;
  script: string;
  /** Missing on success. */
  failure?: { error: string; permanent: boolean };
}

export function withAttempt(alerts: Alerts, { message, script, failure }: Attempt, now: number): Alerts {
  const before = message.deliveries[script];
  const attempts = (before?.state === "retry" ? before.attempts : 0) + 1;
  const at = now + Math.min(BACKOFF.first * 2 ** (attempts - 1), BACKOFF.longest);
  let delivery: Delivery = { state: "sent" };
  if (failure)
    delivery = failure.permanent
      ? { state: "refused", error: failure.error, at: now + BACKOFF.longest }
      : { state: "retry", attempts, at, error: failure.error };

  const tell = (told: string[], incident: string) =>
    !failure && incident === message.incident && !told.includes(script) ? [...told, script] : told;
  const outbox = alerts.outbox.map((each) => {
    if (each.id === message.id) return { ...each, deliveries: { ...each.deliveries, [script]: delivery } };
    // The incident may have ended while its alert was on the way.
    return each.summary
      ? { ...each, summary: { ...each.summary, told: tell(each.summary.told, each.incident) } }
      : each;
  });
  const refusals = alerts.refusals.filter((each) => each.script !== script || !failure?.permanent);
  if (failure?.permanent) refusals.push({ script, at: now, error: failure.error });
  const open = alerts.open.map((each) => ({ ...each, told: tell(each.told, each.id) }));
  const after = { ...alerts, outbox, refusals, open };
  return failure ? after : withScriptWorking(after, script, now);
}

/** A script that has just taken a message no longer refuses, and is due what it refused and nobody else has had. */
export function withScriptWorking(alerts: Alerts, script: string, now: number): Alerts {
  const outbox = alerts.outbox.map((message) => {
    const delivery = message.deliveries[script];
    // A message may be refused for its own content, so it is offered again for a limited time only.
    const isWanted = isUntoldAlert(message) || (!hasReachedAnyone(message) && now - message.at <= KEEP);
    if (delivery?.state !== "refused" || !isWanted) return message;
    const retry: Delivery = { state: "retry", attempts: 0, at: now, error: delivery.error };
    return { ...message, deliveries: { ...message.deliveries, [script]: retry } };
  });
  return { ...alerts, outbox, refusals: alerts.refusals.filter((each) => each.script !== script) };
}

/** Drops the messages that need nothing more. One that every script refused stays in sight until one works again. */
export function settle(alerts: Alerts, scripts: readonly string[], now: number): Alerts {
  const refusals = alerts.refusals.filter(({ script }) => scripts.includes(script));
  const isDone = (message: Message) => {
    const answered = scripts.every((script) => dueAt(message, script, now) === Infinity);
    if (hasReachedAnyone(message)) return answered || now - message.at > KEEP;
    return answered && refusals.length < scripts.length;
  };
  const outbox = alerts.outbox.map((message) => rerouted(message, scripts)).filter((message) => !isDone(message));
  return { ...alerts, outbox, refusals };
}

/** A reply whose own script is gone, or has refused it, is offered to all. */
function rerouted(message: Message, scripts: readonly string[]): Message {
  const { script, ...forAll } = message;
  if (script === undefined || hasReachedAnyone(message)) return message;
  return scripts.includes(script) && message.deliveries[script]?.state !== "refused" ? message : forAll;
}
