// What each cycle was about and what it cost. It holds items' text, so it stays on this host and is never committed.
import { join } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { readItems } from "../../state/items.ts";
import { readLock } from "../../state/lock.ts";
import { loopSession } from "../../state/sessions.ts";
import { appendLines, linesBackwards, listFolder, removeFile } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { oneLine } from "../../system/text.ts";
import { DAY, stamp } from "../../system/time.ts";
import { countUsage } from "./count.ts";
import { type CycleUsage, cycleSchema, KEPT_DAYS, recentTokens, type Tally, tallyFile } from "./tally.ts";

const TEXT_LENGTH = 200;

const historyFolder = (bot: Bot) => join(bot.stateDir, "cycles");
const monthFile = (time: number) => `${stamp(time).slice(0, 7)}.jsonl`;

/** Starts the count of a cycle, and moves the one before it to the history. */
export async function noteBegin(bot: Bot, serial: number): Promise<void> {
  const began = bot.now();
  const turn = loopSession(bot)?.turn;
  await note(bot, (tally) => {
    const { cycle: last } = tally;
    // The request that asked for this command belongs to the cycle, unless the last one is still being counted.
    const from = last && last.to === undefined ? began : Math.max(turn?.at ?? began, (last?.to ?? 0) + 1);
    if (last) archive(bot, { ...withItems(bot, last), to: last.to ?? began });
    return { ...tally, cycle: { serial, began, from, tokens: recentTokens(tally, from), items: [] } };
  });
}

/** Keeps the items of a cycle that is about to close them. */
export async function noteEnd(bot: Bot, serial: number): Promise<void> {
  const ended = bot.now();
  await note(bot, ({ cycle, ...rest }) => ({
    ...rest,
    cycle: cycle?.serial === serial ? { ...withItems(bot, cycle), ended } : cycle,
  }));
}

/** The loop's turn has stopped. Unless its cycle is still open, what the session spends next is no part of that. */
export async function noteStop(bot: Bot): Promise<void> {
  const to = readLock(bot) ? undefined : bot.now();
  await note(bot, (tally) => ({ ...tally, cycle: tally.cycle && { ...tally.cycle, to: tally.cycle.to ?? to } }));
}

/** The cycles begun since a time, oldest first. */
export function cyclesSince(bot: Bot, { cycle: latest }: Tally, since: number): CycleUsage[] {
  const months = listFolder(historyFolder(bot)).filter((name) => name >= monthFile(since));
  const earlier = months
    .flatMap((name) => [...linesBackwards(join(historyFolder(bot), name))])
    .flatMap((line) => cycleSchema.safeParse(parseJson(line)).data ?? []);
  // A crash can leave a cycle in both places.
  const all = [...earlier, ...(latest ? [withItems(bot, latest)] : [])];
  const once = new Map(all.map((cycle) => [`${cycle.serial} ${cycle.began}`, cycle]));
  return [...once.values()].filter(({ began }) => began >= since).sort((one, other) => one.began - other.began);
}

/** A cycle never fails for want of its figures. */
async function note(bot: Bot, change: (tally: Tally) => Tally): Promise<void> {
  await countUsage(bot)
    .then(() => tallyFile.update(bot, change))
    .catch(() => {});
}

function withItems(bot: Bot, cycle: CycleUsage): CycleUsage {
  if (cycle.items.length > 0) return cycle;
  const clean = (text: string) => oneLine(withoutSecrets(bot, text), TEXT_LENGTH);
  const items = readItems(bot)
    .filter((item) => item.cycle === cycle.serial)
    .map(({ key, input, emitter, fields }) => ({
      key: clean(key),
      input: emitter ?? input,
      text: typeof fields.text === "string" ? clean(fields.text) : "",
    }));
  return { ...cycle, items };
}

function archive(bot: Bot, cycle: CycleUsage): void {
  const folder = historyFolder(bot);
  appendLines(join(folder, monthFile(cycle.began)), [JSON.stringify(cycle)]);
  const oldest = monthFile(bot.now() - KEPT_DAYS * DAY);
  for (const name of listFolder(folder)) if (name < oldest) removeFile(join(folder, name));
}
