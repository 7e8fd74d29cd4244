import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cyclesBackwards, type LoggedCycle } from "../../ledger/cycle-log/records.ts";
import { observe } from "../../liveness/observe.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { DRILL_INPUT, openItems, readItems, removeDrillItems } from "../../state/items.ts";
import { latestHolder, readLock } from "../../state/lock.ts";
import { allowedAt, updateWakes, withoutRequest, withRequest } from "../../state/wakes.ts";
import { withFileLock } from "../../system/files/file-lock.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { duration, SECOND, stamp, wholeSeconds } from "../../system/time.ts";
import { type Answer, no, yes } from "../../system/verdict.ts";
import { itemProgress } from "./progress.ts";

const TEXT = "This is a drill, and there is nothing to do for it. Count it as dealt with, and end the cycle as usual.";
const REASON = "drill";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** How long the agent must be stuck in one place before the drill stops waiting for it. */
const STUCK_LIMIT = 10 * SECOND;

/** Has the units wake the agent for one harmless item. Whatever comes of it, the item and its wake are gone after. */
export async function drillAgent(bot: Bot, limit: number): Promise<Answer> {
  const answer = await withFileLock(join(bot.stateDir, "drill.running"), async () => {
    const interrupted = new AbortController();
    const interrupt = () => interrupted.abort();
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      await send(bot);
      return await follow(bot, limit, interrupted.signal);
    } finally {
      await removeDrillItems(bot);
      await updateWakes(bot, (wakes) => withoutRequest(wakes, REASON));
      for (const signal of SIGNALS) process.off(signal, interrupt);
    }
  });
  return answer ?? no("another drill is waiting for the agent", "Let it end, then try again.");
}

/** The item bypasses the inbox, so it leaves no seen key and does not speed up the cadence. */
async function send(bot: Bot): Promise<void> {
  const now = bot.now();
  const key = `drill:${stamp(now)}`;
  await removeDrillItems(bot);
  await openItems(bot, [
    { key, input: DRILL_INPUT, fields: { key, text: TEXT }, opened: now, shown: false, attempts: 0 },
  ]);
  // A request over the hourly limit would open an incident. The item then waits for the next cycle.
  await updateWakes(bot, (wakes) =>
    allowedAt(wakes, bot.settings, now) > now ? wakes : withRequest(wakes, { reason: REASON }, bot.settings, now),
  );
  requestRun(bot, "nudge");
}

async function follow(bot: Bot, limit: number, interrupted: AbortSignal): Promise<Answer> {
  const startedAt = bot.now();
  const deadline = performance.now() + limit;
  const ended = () => recordsSince(bot, startedAt).filter(({ outcome }) => outcome === "finished").length;
  // A cycle that ends while the item is still open did not close it.
  let endedBefore = ended();
  let shown = false;
  let stuck = { detail: "", foundAt: 0 };
  for (;;) {
    const endedNow = ended();
    const item = readItems(bot).find(({ input }) => input === DRILL_INPUT);
    if (item) endedBefore = endedNow;
    else if (!readLock(bot)) return ended() > endedBefore ? closed(bot, startedAt) : unclosed(bot);
    shown ||= item?.shown ?? true;

    const facts = await observe(bot, () => true);
    const { detail, fix, waiting } = itemProgress(facts, shown, bot.now());
    const now = performance.now();
    if (waiting || detail !== stuck.detail) stuck = { detail, foundAt: now };
    if (now - stuck.foundAt >= STUCK_LIMIT) return no([detail, ...failures(bot, startedAt)].join("; "), fix);
    if (interrupted.aborted) return no(`the drill was interrupted, and ${detail}`);
    if (now >= deadline)
      return no([`after ${duration(limit)}, ${detail}`, ...failures(bot, startedAt)].join("; "), fix);
    await sleep(SECOND / 2);
  }
}

function closed(bot: Bot, startedAt: number): Answer {
  const { pid, session } = latestHolder(bot);
  if (!pid && !session) return no("the cycle that closed the item ran in a plain shell, and not in the agent");
  const failed = failures(bot, startedAt);
  if (failed.length > 0) return no(["a cycle closed the item", ...failed].join("; "), commandLine(bot, "doctor"));
  return yes(`the agent closed the item in a cycle, after ${duration(bot.now() - startedAt)}`);
}

function unclosed(bot: Bot): Answer {
  return no("the item was taken away, but no cycle ended", commandLine(bot, "attach"));
}

function failures(bot: Bot, startedAt: number): string[] {
  const failed = recordsSince(bot, startedAt).flatMap((record) => record.failed);
  return [...new Set(failed.map(({ input, error }) => `${oneLine(input)} failed: ${oneLine(error)}`))];
}

function recordsSince(bot: Bot, time: number): LoggedCycle[] {
  const records: LoggedCycle[] = [];
  for (const record of cyclesBackwards(bot)) {
    if (record.at < wholeSeconds(time)) break;
    records.push(record);
  }
  return records;
}
