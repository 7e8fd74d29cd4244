import { commitCheck } from "../ledger/commit.ts";
import { appendCycle, type Checker, type CheckLine, COMMIT } from "../ledger/cycle-log/records.ts";
import { rollLog } from "../ledger/cycle-log/roll.ts";
import { markSeen } from "../ledger/seen.ts";
import { readWatermark, writeWatermark } from "../ledger/watermark.ts";
import type { Bot } from "../state/bot/open.ts";
import { removeDeposits } from "../state/inbox.ts";
import { type Item, openItems } from "../state/items.ts";
import { markItemsMade, trackSchedule } from "../state/schedule.ts";
import { readWakes, updateWakes, type Wakes, withAnswer } from "../state/wakes.ts";
import { stamp } from "../system/time.ts";
import type { Intake } from "./items/intake.ts";
import { type PromisedWake, promiseCheck, promiseWake } from "./next.ts";

export interface Checked {
  line: CheckLine;
  at: number;
  watermark: number | null;
  /** What to show, oldest first. */
  items: Item[];
  unread: Intake["unread"];
  readUpTo: Intake["readUpTo"];
  /** Set when this check was the whole cycle. */
  promised?: PromisedWake;
}

export interface CheckOptions {
  by: Checker;
  read: (bot: Bot) => Intake | Promise<Intake>;
  /** Open items to show again. */
  open?: readonly Item[];
  /** Whether a quiet check is the entire cycle. */
  closes?: boolean;
  /** Keeps even a quiet check from moving the watermark. */
  holdsWatermark?: boolean;
  /** Why the check was asked for. The agent's checks take that from the wakes. */
  reason?: string;
  commit: boolean | "if-new";
}

/** Reads the inputs and records what they held. Each step is safe to repeat if a crash comes before the next. */
export async function runCheck(bot: Bot, options: CheckOptions): Promise<Checked> {
  const wakes = readWakes(bot);
  const intake = await options.read(bot);
  await openItems(bot, intake.fresh);
  markSeen(bot, intake.keys);
  removeDeposits(bot, intake.deposits);
  await markItemsMade(bot, intake.scheduled ?? []);
  await trackSchedule(bot);

  rollLog(bot);
  let { checked, removeLogLine } = await record(bot, intake, options, wakes);
  const commits = options.commit === "if-new" ? intake.keys.length > 0 : options.commit;
  const error = commits ? await commitCheck(bot, checked.line.outcome) : undefined;
  if (error) {
    // The log line and the watermark were written before the commit. It failed, so both are corrected.
    removeLogLine();
    if (checked.watermark !== intake.watermark) writeWatermark(bot, intake.watermark);
    const failed = [...intake.failed, { input: COMMIT, error }];
    ({ checked } = await record(bot, { ...intake, failed }, options, wakes));
  }
  // A wake asks for the agent, so nobody else's check answers it.
  if (options.by === "agent" && wakes.asked > wakes.checked)
    await updateWakes(bot, (latest) => withAnswer(latest, wakes.asked));
  return checked;
}

/** What a check found, before any of it is recorded. */
export function summarize(
  intake: Intake,
  { open = [], holdsWatermark }: Pick<CheckOptions, "open" | "holdsWatermark"> = {},
): Checked {
  const { at, inputs, failed, fresh, readUpTo } = intake;
  const replaced = new Set(fresh.map((item) => item.key));
  const items = [...open.filter((item) => !replaced.has(item.key)), ...fresh];
  const outcome = failed.length > 0 ? "degraded" : items.length > 0 ? "new" : "nothing-new";
  const reached = readUpTo === undefined ? at : readUpTo;
  const watermark = outcome === "nothing-new" && !holdsWatermark ? reached : intake.watermark;
  const line: CheckLine = {
    at: stamp(at),
    outcome,
    inputs,
    new: fresh.length,
    failed,
    watermark: watermark === null ? null : stamp(watermark),
    redelivered: items.filter((item) => item.shown).length || undefined,
    inbox_only: readUpTo !== undefined || undefined,
  };
  return { line, at, watermark, items, unread: intake.unread, readUpTo };
}

async function record(
  bot: Bot,
  intake: Intake,
  options: CheckOptions,
  wakes: Wakes,
): Promise<{ checked: Checked; removeLogLine: () => void }> {
  const { by } = options;
  const found = summarize(intake, options);
  const closes = found.line.outcome === "nothing-new" && options.closes;
  const promised = closes ? await promiseWake(bot, wakes.asked) : undefined;
  const reason = (by === "agent" ? wakes.reasons.map(({ text }) => text).join("; ") : options.reason) || undefined;
  const dueAt = by === "unit" ? promiseCheck(bot, intake.fresh.length > 0) : promised?.dueAt;
  const checked = {
    ...found,
    promised,
    line: { ...found.line, by, reason, due: dueAt === undefined ? undefined : stamp(dueAt) },
  };
  if (checked.watermark !== null && checked.watermark !== readWatermark(bot).time)
    writeWatermark(bot, checked.watermark);
  return { checked, removeLogLine: appendCycle(bot, checked.line) };
}
