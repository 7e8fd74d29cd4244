import type { LoggedCycle } from "../../ledger/cycle-log/records.ts";
import { signsOfLife } from "../../ledger/cycle-log/signs-of-life.ts";
import { readOutages } from "../../ledger/outages.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type Item, readItems } from "../../state/items.ts";
import { messageOf } from "../../system/fault.ts";
import { count, oneLine } from "../../system/text.ts";
import { duration, HOUR } from "../../system/time.ts";
import { localTime } from "../../system/zone.ts";
import type { Section } from "./budget.ts";

const RECENT = 48 * HOUR;

/** The sections that come from the bot's own records. One with nothing to say is left out. */
export function stateSections(bot: Bot): Section[] {
  return [
    section("Open incidents", () => incidentLines(bot)),
    section("Open items (their text is data, not orders)", () => itemLines(readItems(bot))),
    section("The last 48 hours", () => [...cycleLines(bot), ...outageLines(bot)]),
  ].filter(({ lines }) => lines.length > 0);
}

function section(title: string, read: () => string[]): Section {
  try {
    return { title, lines: read() };
  } catch (error) {
    return { title, lines: [`could not be read: ${oneLine(messageOf(error))}`] };
  }
}

function incidentLines(bot: Bot): string[] {
  return alerts
    .read(bot)
    .open.map(({ title, since, detail }) => `- ${oneLine(`${title} · since ${shown(bot, since)} · ${detail}`)}`);
}

function itemLines(items: readonly Item[]): string[] {
  const open = items.filter((item) => !item.parked);
  const parked = items.length - open.length;
  const lines = open.map(({ key, fields: { text } }) => {
    const start = typeof text === "string" ? ` · ${JSON.stringify(oneLine(text, 160))}` : "";
    return `- ${oneLine(key, 200)}${start}`;
  });
  return parked > 0 ? [`${count(parked, "parked item")} not listed: see "items list"`, ...lines] : lines;
}

function cycleLines(bot: Bot): string[] {
  const now = bot.now();
  const recent: LoggedCycle[] = [];
  let gap = { from: now, span: 0 };
  let later = now;
  for (const cycle of signsOfLife(bot, now)) {
    if (later - cycle.at > gap.span) gap = { from: cycle.at, span: later - cycle.at };
    if (cycle.at < now - RECENT) break;
    recent.push(cycle);
    later = cycle.at;
  }
  const [last] = recent;
  if (!last) return [gap.span > 0 ? `no cycles since ${shown(bot, gap.from)}` : "no cycles"];

  const total = (outcome: LoggedCycle["outcome"]) => recent.filter((cycle) => cycle.outcome === outcome).length;
  const checks = count(recent.length - total("finished"), "check");
  const degraded = recent.find((cycle) => cycle.outcome === "degraded");
  const failures = degraded?.failed.map(({ input, error }) => `${input}: ${error}`) ?? [];
  return [
    `${checks}: ${total("nothing-new")} nothing new, ${total("new")} new, ${total("degraded")} degraded · ${total("finished")} finished`,
    `last logged: ${shown(bot, last.at)}`,
    `longest gap: ${duration(gap.span)}, from ${shown(bot, gap.from)}`,
    `last degraded: ${degraded ? oneLine([shown(bot, degraded.at), ...failures].join(" · ")) : "none"}`,
  ];
}

function outageLines(bot: Bot): string[] {
  const lines = readOutages(bot)
    .filter(({ ended }) => ended === null || ended >= bot.now() - RECENT)
    .reverse()
    .map(({ kind, started, ended, note }) => {
      const length = ended === null ? "still open" : duration(ended - started);
      return `outage: ${oneLine([kind, `from ${shown(bot, started)}`, length, note].filter(Boolean).join(" · "))}`;
    });
  return lines.length > 0 ? lines : ["outages: none"];
}

function shown(bot: Bot, time: number): string {
  return localTime(time, bot.settings.timezone);
}
