import type { Alerts, Delivery, Message } from "../state/alerts.ts";
import { DAY, MINUTE, SECOND } from "../system/time.ts";

/** The exit code by which a script says that trying again is pointless: EX_CONFIG. */
export const PERMANENT_FAILURE = 78;

const BACKOFF = { first: 3 * SECOND, longest: 5 * MINUTE };
/** How long a message that somebody has had is kept for the scripts that still fail. */
const KEEP = 7 * DAY;

export function enqueue(alerts: Alerts, message: Omit<Message, "id" | "deliveries">): Alerts {
  const serial = alerts.serial + 1;
  return { ...alerts, serial, outbox: [...alerts.outbox, { ...message, id: serial, deliveries: {} }] };
}

export function withdraw(alerts: Alerts, select: (message: Message) => boolean): Alerts {
  return { ...alerts, outbox: alerts.outbox.filter((message) => !select(message)) };
}

/** When a script should next be offered a message: never, if it has answered for good. */
export function dueAt(message: Message, script: string, now: number): number {
  const delivery = message.deliveries[script];
  if (message.summary?.only && message.summary.told.includes(script)) return Infinity;
  if (!delivery) return now;
  if (delivery.state !== "retry") return Infinity;
  // Only a clock that stepped back puts a retry further off than the longest backoff.
  return delivery.at > now + BACKOFF.longest ? now : delivery.at;
}

/** A pause holds back incidents, but not their recoveries, nor what someone chose to escalate. */
export function sendable({ outbox }: Alerts, paused: boolean): Message[] {
  return outbox.filter(({ event, cause }) => !paused || event === "recovery" || cause === "escalate");
}

export function textFor({ text, summary }: Message, script: string): string {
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
      ? { state: "refused", error: failure.error }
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
  const refusals = alerts.refusals.filter((each) => each.script !== script || (failure && !failure.permanent));
  if (failure?.permanent) refusals.push({ script, at: now, error: failure.error });
  return {
    ...alerts,
    outbox,
    refusals,
    open: alerts.open.map((each) => ({ ...each, told: tell(each.told, each.id) })),
  };
}

/** Drops the messages that need nothing more. One that every script refused stays in sight until one works again. */
export function settle(alerts: Alerts, scripts: readonly string[], now: number): Alerts {
  const refusals = alerts.refusals.filter(({ script }) => scripts.includes(script));
  const isDone = (message: Message) => {
    const answered = scripts.every((script) => dueAt(message, script, now) === Infinity);
    if (hasReachedAnyone(message)) return answered || now - message.at > KEEP;
    return answered && refusals.length < scripts.length;
  };
  return { ...withdraw(alerts, isDone), refusals };
}
