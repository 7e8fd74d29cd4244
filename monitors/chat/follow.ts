import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import {
  BadVariable,
  type Bot,
  duration,
  escalate,
  MINUTE,
  oneLine,
  readSecrets,
  redact,
  secretsPath,
  shortHash,
  stateFile,
} from "../../src/monitor-api.ts";
import { type Channel, readChannel } from "./read.ts";
import { type Message, ReadFailure } from "./source.ts";
import { afterFailure, afterReading, shouldTell, troubleSchema, waitLeft } from "./trouble.ts";

/** Stored, so that a watcher that is restarted every ten seconds still backs off. */
const troubleFile = ({ name }: Channel) =>
  stateFile(`chat-${name}-trouble.json`, z.nullable(troubleSchema), null, { memoryFallback: true });

export const digestOf = ({ variables }: Channel) => shortHash(JSON.stringify(variables));

interface Following {
  /** The bot with its latest settings. */
  bot: () => Bot;
  /** Resolves once the message is stored. */
  take: (message: Message) => Promise<void>;
  /** Where a channel with no cursor is read from. */
  start: number;
  signal: AbortSignal;
}

/** Reads a channel until `signal` aborts. It throws only for a fault of this host, such as a full disk. */
export async function follow(channel: Channel, { bot, take, start, signal }: Following): Promise<void> {
  console.error(`Reading ${channel.source.title}.`);
  for (let pause = 0; ; ) {
    const left = waitLeft(troubleFile(channel).read(bot()), digestOf(channel), bot().now());
    await sleep(Math.max(pause, left), undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    const beganAt = performance.now();
    try {
      for await (const messages of readChannel(bot(), channel, start, signal)) {
        for (const message of messages) await take(message);
        await recordReading(bot(), channel);
      }
    } catch (error) {
      const failure = error instanceof BadVariable ? new ReadFailure("refused", error.message) : error;
      if (!(failure instanceof ReadFailure)) throw error;
      if (!signal.aborted) await recordFailure(bot(), channel, failure);
    }
    // A stream that has lasted is opened again at once.
    pause = performance.now() - beganAt > MINUTE ? 0 : channel.source.pause;
  }
}

async function recordReading(bot: Bot, channel: Channel): Promise<void> {
  const before = troubleFile(channel).read(bot);
  if (!before) return;
  const trouble = afterReading(before, digestOf(channel), bot.now());
  if (before.failures > 0) console.error(`${channel.source.title} is read again.`);
  if (before.told && !trouble) await escalate(bot, `Your messages on ${channel.source.title} are read again.`);
  troubleFile(channel).write(bot, trouble);
}

async function recordFailure(bot: Bot, channel: Channel, failure: ReadFailure): Promise<void> {
  const file = troubleFile(channel);
  const trouble = afterFailure(file.read(bot), failure, digestOf(channel), bot.now());
  file.write(bot, trouble);
  const cause = oneLine(redact(failure.message, readSecrets(bot.settings.name)), 400).replace(/\.$/, "");
  console.error(`${cause}. The next try is in ${duration(trouble.wait)}.`);
  if (!shouldTell(trouble)) return;

  const { title, secrets, advice = "" } = channel.source;
  const next =
    failure.kind === "refused"
      ? `Check ${secrets.join(" and ")} in ${secretsPath(bot.settings.name)}. ${advice}`.trim()
      : "If this lasts, check the service and the host's network. It keeps trying.";
  await escalate(bot, `Your messages on ${title} cannot be read. ${cause}.\nNext: ${next}`);
  file.write(bot, { ...trouble, told: true });
}
