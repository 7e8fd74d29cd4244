import { channelsOf } from "../../alerts/kept-channels.ts";
import { type Attempt, hasReachedAnyone, sendable } from "../../alerts/outbox.ts";
import { alerts } from "../../alerts/store.ts";
import type { Reply } from "../../command.ts";
import { timelineOf } from "../../liveness/deadlines.ts";
import { type WatchdogRun, watch } from "../../liveness/watchdog/act.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { describePause } from "../../state/pause.ts";
import { oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";

const delivery = () => import("../../alerts/deliver.ts");

export async function watchdogReply(bot: Bot, unit: boolean): Promise<Reply> {
  if (unit && !bot.readOnly) {
    const watched = await (await import("../../liveness/watchdog/unit.ts")).watchAsUnit(bot);
    return { text: verdict(bot, watched).join("\n"), json: summary(watched), warnings: watched.warnings };
  }
  const watched = await watch(bot);
  const attempts = bot.readOnly || watched.alerts.outbox.length === 0 ? [] : await (await delivery()).deliverAll(bot);
  const left = attempts.length > 0 ? alerts.read(bot) : watched.alerts;
  const untold = sendable(left, timelineOf(watched.facts, bot.now()).paused).filter((each) => !hasReachedAnyone(each));
  if (left.outbox.length > 0) requestRun(bot, "watchdog");

  const lines = [...verdict(bot, watched), ...attempts.map(attemptLine)];
  if (bot.readOnly) lines.push(...untold.map(({ text }) => `would send:\n${text}`));
  else if (untold.length > 0 && attempts.length === 0) lines.push(NOBODY);
  const exit = untold.length > 0 && !bot.readOnly ? "refused" : "done";
  return {
    text: lines.join("\n"),
    json: { ...summary(watched), undelivered: untold.length },
    warnings: watched.warnings,
    exit,
  };
}

export async function sendReply(bot: Bot, name: string): Promise<Reply> {
  const script = channelsOf(bot).find((each) => each.name === name);
  const attempts = script && (await (await delivery()).deliverThrough(bot, script, "due"));
  // The watchdog arms the retry, and sends what was queued while this ran.
  if (attempts) requestRun(bot, "watchdog");
  return { text: (attempts ?? []).map(attemptLine).join("\n"), json: attempts?.length ?? 0 };
}

export const NOBODY = "not told · no script in opsbot.d/escalate.d/ has taken the message";

export function attemptLine({ message, script, failure }: Attempt): string {
  if (!failure) return `told · ${oneLine(script)} · ${message.event}`;
  return `not told · ${oneLine(script)} · ${failure.error}${failure.permanent ? " (permanent: the channel needs mending)" : ""}`;
}

function verdict(bot: Bot, { facts, alerts: { open, suspects }, closed, findings }: WatchdogRun): string[] {
  const now = bot.now();
  const lines = [
    ...(facts.pause && timelineOf(facts, now).paused ? [describePause(facts.pause, bot.settings)] : []),
    ...closed.map(({ title }) => `over · ${title}`),
    ...open.map(({ title, detail }) => `incident · ${title} · ${oneLine(detail)}`),
    ...findings
      .filter(({ key }) => key in suspects)
      .map(({ cause, detail }) => `watching · ${cause} · ${oneLine(detail)}`),
  ];
  if (lines.length > 0) return lines;
  return [
    `ok · ${facts.last ? `the last cycle was ${duration(now - facts.last.at)} ago` : "there has been no cycle yet"}`,
  ];
}

function summary({ alerts: { open }, opened, closed }: WatchdogRun) {
  const ids = (incidents: typeof open) => incidents.map(({ id }) => id);
  return { open: ids(open), opened: ids(opened), closed: ids(closed) };
}
