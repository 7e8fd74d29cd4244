import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { startSenderUnit } from "../infra/running/transient.ts";
import { alerts, type Delivery, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { launcher } from "../system/package.ts";
import { SECOND } from "../system/time.ts";
import { deliverThrough, RUN_LIMIT } from "./deliver.ts";
import { keepChannels } from "./kept-channels.ts";
import { type Attempt, isBackingOff, isFor } from "./outbox.ts";

/** How long the other scripts are waited for, once one has taken the message. */
const WAIT_FOR_OTHERS = 2 * SECOND;

/**
 * Offers a new message to the scripts, for a caller that waits. Gives the answers that came in time. A script that is
 * backing off is left to the watchdog, unless there is no other.
 */
export async function offerNow(bot: Bot, message: Message): Promise<Attempt[]> {
  const channels = keepChannels(bot).filter(({ name }) => isFor(message, name));
  const stored = alerts.read(bot);
  const ready = channels.filter(({ name }) => !isBackingOff(stored, name, bot.now()));
  const scripts = ready.length > 0 ? ready : channels;
  // A unit that ends takes its processes with it, so in one of them the sending is left to other units.
  const inUnit = process.env.INVOCATION_ID !== undefined;
  const [only] = scripts;
  if (only && scripts.length === 1 && !inUnit) {
    const attempts = (await deliverThrough(bot, only, { awaited: message.id })) ?? [];
    return attempts.filter((attempt) => attempt.message.id === message.id);
  }
  return await awaitAnswers(
    bot,
    message,
    scripts.map(({ name }) => startSender(bot, name, inUnit)),
  );
}

/** Has every script offered what is due, for a caller that a slow script must not hold up. */
export function sendInBackground(bot: Bot): void {
  for (const { name } of keepChannels(bot)) startSender(bot, name, process.env.INVOCATION_ID !== undefined);
  requestRun(bot, "watchdog");
}

interface Sender {
  script: string;
  ended: boolean;
}

/** Each script sends from a process of its own, which goes on, and records the answer, after we have left. */
function startSender(bot: Bot, script: string, inUnit: boolean): Sender {
  const sender = { script, ended: false };
  if (inUnit && startSenderUnit(bot, script) === undefined) return sender;
  const end = () => {
    sender.ended = true;
  };
  const env = { ...process.env, OPSBOT_NODE: process.execPath };
  spawn("/bin/sh", [launcher, "-C", bot.root, "send", "--", script], { env, detached: true, stdio: "ignore" })
    .on("exit", end)
    .on("error", end)
    .unref();
  return sender;
}

async function awaitAnswers(bot: Bot, message: Message, senders: Sender[]): Promise<Attempt[]> {
  let deadline = performance.now() + RUN_LIMIT + bot.settings.scripts.timeout_seconds * SECOND;
  for (; ; await sleep(25)) {
    const running = senders.filter(({ ended }) => !ended);
    const attempts = storedAnswers(bot, message, senders);
    if (attempts.some(({ failure }) => !failure)) deadline = Math.min(deadline, performance.now() + WAIT_FOR_OTHERS);
    const allAnswered = running.every(({ script }) => attempts.some((attempt) => attempt.script === script));
    if (allAnswered || performance.now() >= deadline) return attempts;
  }
}

function storedAnswers(bot: Bot, message: Message, senders: Sender[]): Attempt[] {
  const { outbox, refusals } = alerts.read(bot);
  const waiting = outbox.find(
    ({ id, cause, text }) => id === message.id || (cause === message.cause && text === message.text),
  );
  // A message leaves the outbox when every script has taken or refused it.
  const lastAnswer = (script: string): Delivery => {
    const refusal = refusals.find((each) => each.script === script);
    return refusal ? { state: "refused", error: refusal.error } : { state: "sent" };
  };
  return senders.flatMap(({ script }) => {
    const delivery = waiting ? waiting.deliveries[script] : lastAnswer(script);
    if (!delivery) return [];
    if (delivery.state === "sent") return { message, script };
    return { message, script, failure: { error: delivery.error, permanent: delivery.state === "refused" } };
  });
}
