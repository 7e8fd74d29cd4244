import { statSync } from "node:fs";
import { join } from "node:path";
import {
  type Bot,
  Fault,
  MINUTE,
  openBotOrLastGood,
  optionsOf,
  readSecrets,
  SECOND,
  withFileLock,
} from "../../src/monitor-api.ts";
import { answer } from "./answer.ts";
import { backgroundWork } from "./background.ts";
import { digestOf, follow } from "./follow.ts";
import { schema } from "./options.ts";
import type { Channel } from "./read.ts";
import { SOURCES } from "./services/index.ts";
import type { Message } from "./source.ts";

/** How often the secrets and HEAD are looked at. */
const LOOK = 2 * SECOND;

/** Watches for ever, or until `signal` aborts. */
export async function watchChat(bot: Bot, signal?: AbortSignal): Promise<string> {
  if (watchedNames(bot).length === 0) console.error("No service is read until chat.operators names someone on one.");
  const watch = () => listen(bot, watchedNames, signal).then(() => "stopped");
  const ended = await withFileLock(join(bot.stateDir, "monitors/chat.running"), watch, SECOND);
  if (ended) return ended;
  throw new Fault("refused", "The chat monitor is already running for this bot. Stop its unit to run it by hand.");
}

/**
 * Feeds the door from the named channels until `signal` aborts, and follows changes of the settings and secrets. A
 * channel has one reader at a time, so pairing can listen beside the watcher, from the same cursor.
 */
export async function listen(first: Bot, namesFor: (bot: Bot) => string[], signal?: AbortSignal): Promise<void> {
  let [bot, openedAt] = [first, performance.timeOrigin];
  const work = backgroundWork();
  const readers = new Map<string, { digest: string; stop: () => Promise<unknown> }>();

  function startReading(channel: Channel) {
    const stopped = new AbortController();
    const take = (message: Message) => answer(bot, { ...message, channel: channel.name }, work.add);
    // A message that was sent while Node started is no history.
    const start = bot.now() - Math.min(performance.now(), 2 * LOOK);
    const read = () => follow(channel, { bot: () => bot, take, start, signal: stopped.signal });
    const lock = join(bot.stateDir, `monitors/chat-${channel.name}.reading`);
    const reading = work.add(withFileLock(lock, read).finally(() => readers.delete(channel.name)));
    const stop = () => {
      stopped.abort();
      return reading;
    };
    readers.set(channel.name, { digest: digestOf(channel), stop });
  }

  try {
    while (!signal?.aborted) {
      if (Math.abs(Date.now() - openedAt) > MINUTE || hasCommittedSince(bot, openedAt)) {
        openedAt = Date.now();
        bot = await openBotOrLastGood(first);
      }
      const wanted = channelsOf(bot, namesFor(bot));
      for (const [name, { digest, stop }] of readers) {
        if (!wanted.some((channel) => channel.name === name && digestOf(channel) === digest)) await stop();
      }
      for (const channel of wanted) if (!readers.has(channel.name)) startReading(channel);
      await work.watch(LOOK, signal);
    }
  } finally {
    await Promise.all([...readers.values()].map(({ stop }) => stop()));
    await work.finish();
  }
}

/** A token that serves only to send is not read with: reading takes Telegram's messages from any other reader. */
export function watchedNames({ settings }: Bot): string[] {
  const named = settings.chat.operators.map((operator) => operator.replace(/:.*/s, ""));
  return optionsOf(settings, "chat", schema).channels ?? Object.keys(SOURCES).filter((name) => named.includes(name));
}

function channelsOf({ settings }: Bot, names: string[]): Channel[] {
  // From the file, since our own environment has the secrets as they were at the start.
  const secrets = Object.entries(readSecrets(settings.name).values);
  return Object.entries(SOURCES).flatMap(([name, source]) => {
    const variables = Object.fromEntries(secrets.filter(([secret]) => secret.startsWith(`${name.toUpperCase()}_`)));
    return names.includes(name) ? { name, source, variables } : [];
  });
}

/** The reflog grows whenever HEAD moves, a moment before the branch does. */
function hasCommittedSince({ gitDir }: Bot, time: number): boolean {
  const movedAt = statSync(join(gitDir, "logs/HEAD"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return movedAt > time - LOOK && movedAt < Date.now() + LOOK;
}
