import type { CheckLine, Failure } from "../../ledger/cycle-log/records.ts";
import { readableSeenPath, unseenKeys } from "../../ledger/seen.ts";
import { readWatermark } from "../../ledger/watermark.ts";
import { HOME_INPUT, whyNoScriptRuns } from "../../scripts/away.ts";
import { unrunnableAt } from "../../scripts/committed.ts";
import { scriptsAt } from "../../scripts/find.ts";
import { runScript } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import { deposits, hasInbox, readDeposit } from "../../state/inbox.ts";
import { type Item, readItems } from "../../state/items.ts";
import { linesOf } from "../../system/text.ts";
import { DAY, MINUTE, stamp, wholeSeconds } from "../../system/time.ts";
import { type Backlog, describeLimit, measureBacklog, sourceOf } from "./backlog.ts";
import { garbledKeyFault, parseItemLines, type Report } from "./lines.ts";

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
  /** How many items each source has left in the inbox, because the backlog has no room for them yet. */
  unread?: Map<string, number>;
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
  const at = wholeSeconds(bot.now());
  const stored = readWatermark(bot);
  // A watermark ahead of the clock would hide everything that arrives until then.
  const watermark = stored.time === null ? null : Math.min(stored.time, at);
  const backlog = measureBacklog(readItems(bot));
  const readings = await readHeartbeats(bot, backlog, {
    OPSBOT_WATERMARK: watermark === null ? "" : stamp(watermark),
    OPSBOT_SINCE: stamp(watermark === null ? at - DAY : watermark - MARGIN),
    OPSBOT_SEEN: readableSeenPath(bot),
    ...variables,
  });
  const inbox = readInbox(bot, backlog, readings);
  if (inbox) readings.push(inbox);

  const failed = readings.flatMap(({ input, error }) => (error ? [{ input, error }] : []));
  if (stored.fault) failed.push({ input: "watermark", error: stored.fault });
  if (readings.length === 0) {
    failed.push({ input: "heartbeat.d", error: "there is no input: opsbot.d/heartbeat.d/ has no executable script" });
  }
  return {
    at,
    watermark,
    failed,
    deposits: inbox?.deposits ?? [],
    unread: inbox?.unread,
    ...selectUnseen(bot, readings, at),
  };
}

/** A heartbeat is run and read whole, or not run at all: it may never print the same items again. */
async function readHeartbeats(bot: Bot, backlog: Backlog, env: Record<string, string>): Promise<Reading[]> {
  const away = whyNoScriptRuns(bot);
  if (away) return [{ input: HOME_INPUT, reports: [], error: away }];
  const readings: Reading[] = [];
  for (const script of scriptsAt(bot.root, "heartbeat")) {
    const limit = backlog.limitReached(script.name);
    if (limit) {
      readings.push({ input: script.name, reports: [], error: describeLimit(limit) });
      continue;
    }
    const result = await runScript(bot, script, { env });
    const { reports, fault } = parseItemLines(result.stdout);
    backlog.add(script.name, result.stdout, reports.length);
    readings.push({ input: script.name, reports, error: result.error || fault || garbledKeyFault(reports) });
  }
  for (const { name, why } of unrunnableAt(bot, "heartbeat")) readings.push({ input: name, reports: [], error: why });
  return readings;
}

/** The inbox is an input once anything has been emitted, and from the start for a bot that has only monitors. */
function readInbox(bot: Bot, backlog: Backlog, heartbeats: readonly Reading[]): InboxReading | undefined {
  if (!hasInbox(bot) && (heartbeats.length > 0 || scriptsAt(bot.root, "monitor").length === 0)) return undefined;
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
