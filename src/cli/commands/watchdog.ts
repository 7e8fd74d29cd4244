import { command, DRY_RUN, IN_UNIT, type Reply } from "../../command.ts";
import { timelineOf } from "../../liveness/deadlines.ts";
import type { WatchdogRun } from "../../liveness/watchdog/act.ts";
import { watchAndDeliver } from "../../liveness/watchdog/by-hand.ts";
import { watchAsUnit } from "../../liveness/watchdog/unit.ts";
import type { Bot } from "../../state/bot/open.ts";
import { describePause } from "../../state/pause.ts";
import { oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { attemptLine, NOT_TOLD } from "./send.ts";

export const commands = [
  command({
    name: "watchdog",
    summary: "Tell the operator, once, of a stopped loop or any other incident",
    flags: { ...DRY_RUN, ...IN_UNIT },
    example: "watchdog --dry-run",
    exits: "0 nothing to tell, or told · 1 a message has reached nobody yet",
    async run(call) {
      const bot = await call.botOrLastGood();
      if (!call.flags.unit || bot.readOnly) return byHand(bot);
      const watched = await watchAsUnit(bot);
      return { text: verdict(bot, watched).join("\n"), json: summary(watched), warnings: watched.warnings };
    },
  }),
];

async function byHand(bot: Bot): Promise<Reply> {
  const { watched, attempts, untold } = await watchAndDeliver(bot);
  const lines = [...verdict(bot, watched), ...attempts.map(attemptLine)];
  if (bot.readOnly) lines.push(...untold.map(({ text }) => `would send:\n${text}`));
  else if (untold.length > 0 && attempts.length === 0) lines.push(NOT_TOLD);
  return {
    text: lines.join("\n"),
    json: { ...summary(watched), undelivered: untold.length },
    warnings: watched.warnings,
    exit: untold.length > 0 && !bot.readOnly ? "refused" : "done",
  };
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
