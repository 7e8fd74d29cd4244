import { runScript } from "../lifecycle/run.ts";
import { scriptsAt } from "../lifecycle/scripts.ts";
import type { Bot } from "../state/bot.ts";
import type { CheckLine, Failure } from "../state/cycle-log.ts";
import { deposits, hasInbox } from "../state/inbox.ts";
import { type Item, readItems } from "../state/items.ts";
import { readableSeenPath, unseenKeys } from "../state/seen.ts";
import { readWatermark } from "../state/watermark.ts";
import { DAY, MINUTE, stamp, wholeSeconds } from "../system/time.ts";
import { garbledKeyFault, MAX_ITEMS, parseItemLines, type Report } from "./item-lines.ts";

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
}

interface Reading {
  input: string;
  reports: Report[];
  error?: string;
}

const MARGIN = 30 * MINUTE;

/** `variables` go to the heartbeats, besides the usual ones. */
export async function gather(bot: Bot, variables: Record<string, string> = {}): Promise<Intake> {
  const at = wholeSeconds(bot.now());
  const stored = readWatermark(bot);
  // A watermark ahead of the clock would hide everything that arrives until then.
  const watermark = stored.time === null ? null : Math.min(stored.time, at);
  const readings = await readHeartbeats(bot, {
    OPSBOT_WATERMARK: watermark === null ? "" : stamp(watermark),
    OPSBOT_SINCE: stamp(watermark === null ? at - DAY : watermark - MARGIN),
    OPSBOT_SEEN: readableSeenPath(bot),
    ...variables,
  });
  const inbox = readInbox(bot, readings);
  if (inbox) readings.push(inbox);

  const failed = readings.flatMap(({ input, error }) => (error ? [{ input, error }] : []));
  if (stored.fault) failed.push({ input: "watermark", error: stored.fault });
  if (readings.length === 0) {
    failed.push({ input: "heartbeat.d", error: "there is no input: opsbot.d/heartbeat.d/ has no executable script" });
  }
  return { at, watermark, failed, deposits: inbox?.deposits ?? [], ...sift(bot, readings, at) };
}

async function readHeartbeats(bot: Bot, env: Record<string, string>): Promise<Reading[]> {
  const readings: Reading[] = [];
  let room = MAX_ITEMS;
  for (const script of scriptsAt(bot.root, "heartbeat")) {
    const result = await runScript(bot, script, { env });
    const { reports, fault } = parseItemLines(result.stdout, room);
    room -= reports.length;
    readings.push({ input: script.name, reports, error: result.error || fault || garbledKeyFault(reports) });
  }
  return readings;
}

/** The inbox is an input once anything has been emitted, and from the start for a bot that has only monitors. */
function readInbox(bot: Bot, heartbeats: readonly Reading[]): (Reading & { deposits: string[] }) | undefined {
  if (!hasInbox(bot) && (heartbeats.length > 0 || scriptsAt(bot.root, "monitor").length === 0)) return undefined;
  const input = heartbeats.some((reading) => reading.input === "inbox") ? "(inbox)" : "inbox";
  const inbox: Reading & { deposits: string[] } = { input, reports: [], deposits: [] };
  for (const { name, text } of deposits(bot)) {
    // The rest is read by the next check.
    if (inbox.reports.length >= MAX_ITEMS) break;
    const { reports, fault } = parseItemLines(text);
    for (const report of reports) inbox.reports.push(report);
    inbox.error ??= fault;
    inbox.deposits.push(name);
  }
  return inbox;
}

function sift(bot: Bot, readings: readonly Reading[], at: number): Pick<Intake, "inputs" | "fresh" | "keys"> {
  const unseen = unseenKeys(
    bot,
    readings.flatMap(({ reports }) => reports.flatMap((report) => report.keys)),
  );
  const keys = [...unseen];
  const open = new Set(keys.length > 0 ? readItems(bot).map((item) => item.key) : []);
  const fresh = new Map<string, Item>();
  const inputs = readings.map(({ input, reports, error }) => {
    const before = fresh.size;
    for (const { key, keys, report, fields } of reports) {
      const newKeys = keys.filter((each) => unseen.delete(each));
      const own = newKeys.at(-1);
      if (own === undefined || !report) continue;
      // A later version must not push out one that is still open, so it goes by a key that is its own.
      const free = !newKeys.includes(key) && (fresh.has(key) || open.has(key)) ? own : key;
      fresh.set(free, { key: free, input, fields, opened: at, shown: false, attempts: 0 });
    }
    return [input, { ok: !error, new: fresh.size - before }] as const;
  });
  return { inputs: Object.fromEntries(inputs), fresh: [...fresh.values()], keys };
}
