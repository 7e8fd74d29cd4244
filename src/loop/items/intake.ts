import { type CheckLine, COMMIT, type Failure, findRecord } from "../../ledger/cycle-log/records.ts";
import { readableSeenPath, unseenKeys } from "../../ledger/seen.ts";
import { readWatermark } from "../../ledger/watermark.ts";
import { HOME_INPUT, whyNoScriptRuns } from "../../scripts/away.ts";
import { unrunnableAt } from "../../scripts/committed.ts";
import { type Script, scriptsAt } from "../../scripts/find.ts";
import { runScript } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import { deposits, hasInbox, readDeposit } from "../../state/inbox.ts";
import { type Item, readItems } from "../../state/items.ts";
import { SCHEDULE_INPUT, type ScheduleEntry } from "../../state/schedule.ts";
import { linesOf } from "../../system/text.ts";
import { DAY, MINUTE, stamp, wholeSeconds } from "../../system/time.ts";
import { type Backlog, describeLimit, measureBacklog, sourceOf } from "./backlog.ts";
import { garbledKeyFault, parseItemLines, type Report } from "./lines.ts";
import { readScheduled } from "./scheduled.ts";

/** What the inputs hold. Gathering it records nothing. */
export interface Intake {
  /** When the check began. */
  at: number;
  watermark: number | null;
  inputs: CheckLine["inputs"];
  failed: Failure[];
  fresh: Item[];
  /** The keys to record as seen. */
  keys: string[];
  /** The inbox's deposits that were read, to remove once their items are open. */
  deposits: string[];
  /** The schedule as it was read, to move on once its items are open. */
  scheduled?: ScheduleEntry[];
  /** How many items each source has left in the inbox, because the backlog has no room for them yet. */
  unread?: Map<string, number>;
  /** Set when no heartbeat was run: the time up to which an earlier check has read every input, if any has. */
  readUpTo?: number | null;
}

interface Reading {
  input: string;
  reports: (Report & Pick<Item, "emitter">)[];
  error?: string;
}

type InboxReading = Reading & Required<Pick<Intake, "deposits" | "unread">>;

const MARGIN = 30 * MINUTE;

/** `variables` go to the heartbeats, besides the usual ones. */
export async function readInputs(bot: Bot, variables: Record<string, string> = {}): Promise<Intake> {
  return (await startIntake(bot, variables))();
}

/** Runs the heartbeats, and gives the step that completes the intake. Only that step needs the command lock. */
export async function startIntake(bot: Bot, variables: Record<string, string> = {}): Promise<() => Intake> {
  const at = wholeSeconds(bot.now());
  const stored = readWatermark(bot);
  // A watermark ahead of the clock would hide everything that arrives until then.
  const watermark = stored.time === null ? null : Math.min(stored.time, at);
  const backlog = measureBacklog(readItems(bot));
  const heartbeats = await readHeartbeats(bot, backlog, {
    OPSBOT_WATERMARK: watermark === null ? "" : stamp(watermark),
    OPSBOT_SINCE: stamp(watermark === null ? at - DAY : watermark - MARGIN),
    OPSBOT_SEEN: readableSeenPath(bot),
    ...variables,
  });
  const { reports, entries } = await readScheduled(bot);
  const schedule = entries.length > 0 ? [{ input: SCHEDULE_INPUT, reports }] : [];
  return () => {
    // The inbox is an input once anything has been emitted, and from the start for a bot that has only monitors.
    const hasOnlyMonitors = heartbeats.length === 0 && scriptsAt(bot.root, "monitor").length > 0;
    const inbox = hasInbox(bot) || hasOnlyMonitors ? readInbox(bot, backlog, heartbeats) : undefined;
    const intake = { ...intakeOf(bot, { at, watermark }, [...heartbeats, ...schedule], inbox), scheduled: entries };
    if (stored.fault) intake.failed.push({ input: "watermark", error: stored.fault });
    if (heartbeats.length === 0 && schedule.length === 0 && !inbox)
      intake.failed.push({
        input: "heartbeat.d",
        error: "there is no input: opsbot.d/heartbeat.d/ has no executable script",
      });
    return intake;
  };
}

/** For a cycle on systemd's clock. The last check of all inputs speaks for the heartbeats. */
export function readInboxOnly(bot: Bot): Intake {
  const at = wholeSeconds(bot.now());
  const stored = readWatermark(bot).time;
  const watermark = stored === null ? null : Math.min(stored, at);
  const last = findRecord(bot, (record) => record.outcome !== "finished" && !record.inbox_only);
  const inbox = hasInbox(bot) ? readInbox(bot, measureBacklog(readItems(bot)), []) : undefined;
  const intake = intakeOf(bot, { at, watermark }, [], inbox);
  const earlier = (last?.failed ?? []).filter(
    ({ input }) => input !== COMMIT && !(inbox?.error && input === inbox.input),
  );
  const readUpTo = last && earlier.length === 0 ? Math.max(Math.min(last.at, at), watermark ?? 0) : watermark;
  return { ...intake, failed: [...earlier, ...intake.failed], readUpTo };
}

/** For a check that a begin script has ended. */
export function abortedIntake(bot: Bot, failure: Failure): Intake {
  const at = wholeSeconds(bot.now());
  return { at, watermark: readWatermark(bot).time, inputs: {}, failed: [failure], fresh: [], keys: [], deposits: [] };
}

function intakeOf(bot: Bot, times: Pick<Intake, "at" | "watermark">, others: Reading[], inbox?: InboxReading): Intake {
  const readings = inbox ? [...others, inbox] : others;
  return {
    ...times,
    failed: readings.flatMap(({ input, error }) => (error ? [{ input, error }] : [])),
    deposits: inbox?.deposits ?? [],
    unread: inbox?.unread,
    ...selectUnseen(bot, readings, times.at),
  };
}

/** Runs `check.parallel` heartbeats at a time. The readings are in the scripts' order, whichever ends first. */
async function readHeartbeats(bot: Bot, backlog: Backlog, env: Record<string, string>): Promise<Reading[]> {
  const away = whyNoScriptRuns(bot);
  if (away) return [{ input: HOME_INPUT, reports: [], error: away }];
  const readings: Reading[] = [];
  const waiting = scriptsAt(bot.root, "heartbeat").entries();
  const work = async () => {
    for (const [index, script] of waiting) readings[index] = await readHeartbeat(bot, script, backlog, env);
  };
  await Promise.all(Array.from({ length: bot.settings.check.parallel }, work));
  for (const { name, why } of unrunnableAt(bot, "heartbeat")) readings.push({ input: name, reports: [], error: why });
  return readings;
}

/** A heartbeat is run and read whole, or not run at all: it may never print the same items again. */
async function readHeartbeat(
  bot: Bot,
  script: Script,
  backlog: Backlog,
  env: Record<string, string>,
): Promise<Reading> {
  const limit = backlog.limitReached(script.name);
  if (limit) return { input: script.name, reports: [], error: describeLimit(limit) };
  const result = await runScript(bot, script, { env });
  const { reports, fault } = parseItemLines(result.stdout);
  backlog.add(script.name, result.stdout, reports.length);
  return { input: script.name, reports, error: result.error || fault || garbledKeyFault(reports) };
}

function readInbox(bot: Bot, backlog: Backlog, heartbeats: readonly Reading[]): InboxReading {
  const input = heartbeats.some((reading) => reading.input === "inbox") ? "(inbox)" : "inbox";
  const inbox: InboxReading = { input, reports: [], deposits: [], unread: new Map() };
  for (const { name, emitter, items } of deposits(bot)) {
    const source = sourceOf({ input, emitter });
    const limit = backlog.limitReached(source);
    if (limit) {
      inbox.unread.set(source, (inbox.unread.get(source) ?? 0) + (items ?? linesOf(readDeposit(bot, name)).length));
      // An emitter at its own limit has plenty to show. At the total, even a quiet one goes unheard.
      if (limit === "total") inbox.error ??= describeLimit(limit);
      continue;
    }
    const text = readDeposit(bot, name);
    const { reports, fault } = parseItemLines(text);
    backlog.add(source, text, reports.length);
    for (const report of reports) inbox.reports.push({ ...report, emitter });
    inbox.error ??= fault;
    inbox.deposits.push(name);
  }
  return inbox;
}

function selectUnseen(bot: Bot, readings: readonly Reading[], at: number): Pick<Intake, "inputs" | "fresh" | "keys"> {
  const unseen = unseenKeys(
    bot,
    readings.flatMap(({ reports }) => reports.flatMap((report) => report.keys)),
  );
  const keys = [...unseen];
  const open = new Set(keys.length > 0 ? readItems(bot).map((item) => item.key) : []);
  const fresh = new Map<string, Item>();
  const inputs = readings.map(({ input, reports, error }) => {
    const before = fresh.size;
    for (const { key, keys, report, fields, emitter } of reports) {
      const newKeys = keys.filter((each) => unseen.delete(each));
      const own = newKeys.at(-1);
      if (own === undefined || !report) continue;
      // A later version must not push out one that is still open, so it goes by a key that is its own.
      const free = !newKeys.includes(key) && (fresh.has(key) || open.has(key)) ? own : key;
      const added = newKeys.length === 1 && own === free ? undefined : newKeys;
      fresh.set(free, { key: free, keys: added, input, emitter, fields, opened: at, shown: false, attempts: 0 });
    }
    return [input, { ok: !error, new: fresh.size - before }] as const;
  });
  return { inputs: Object.fromEntries(inputs), fresh: [...fresh.values()], keys };
}
