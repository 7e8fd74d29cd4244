import { installedBots } from "../../infra/installed/files.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { findRepo, type MonitorSchemas } from "../../system/git/repo.ts";
import { count } from "../../system/text.ts";
import { type Clock, duration } from "../../system/time.ts";
import { type Cost, shortCost, sumOf } from "../cost.ts";
import { buildReport, type Report } from "./report.ts";
import { ongoing, percent } from "./words.ts";
import { busyCycles, readWork, type Work } from "./work.ts";

export interface FullReport extends Report {
  work: Work;
}

export type BotReport = { name: string; root: string } & ({ report: FullReport } | { error: string });

export async function readReport(bot: Bot, days: number): Promise<FullReport> {
  const report = buildReport(bot, days);
  return { ...report, work: await readWork(bot, report) };
}

/** Every bot that has units for this user. One that cannot be read is listed as that. */
export async function readAllReports(days: number, now: Clock, monitorSchemas: MonitorSchemas): Promise<BotReport[]> {
  const reports: BotReport[] = [];
  for (const { name, root } of installedBots()) {
    try {
      const bot = await openBotOrLastGood(findRepo(root, { now, readOnly: true, monitorSchemas }));
      reports.push({ name, root, report: await readReport(bot, days) });
    } catch (error) {
      reports.push({ name, root, error: messageOf(error) });
    }
  }
  return reports;
}

export const OVERVIEW_HEADINGS = ["Bot", "Available", "Outages", "Work", "Weighted tokens"];

/** A bot's cells under the headings, after its name. */
export function overviewCells(report: FullReport): string[] {
  const { total, outages, work } = report;
  const down = total.down > 0 ? `, ${duration(total.down)}` : "";
  const now = ongoing(report);
  return [
    percent(total.availability),
    `${outages.length}${down}${now ? `, ${now.state} now` : ""}`,
    count(busyCycles(work).length, "cycle"),
    shortCost(work.tokens),
  ];
}

/** The tokens of all bots. One bot's unknown figure is named, so that it does not hide those of the others. */
export function describeTotal(bots: readonly BotReport[]): string {
  const costs = bots.map((bot): Cost => ("report" in bot ? bot.report.work.tokens : "unknown"));
  const total = sumOf(costs.filter((cost) => cost !== "unknown"));
  if (total === "unknown") return "The tokens are unknown.";
  const missing = bots.filter((_, index) => costs[index] === "unknown").map(({ name }) => name);
  const rest = missing.length > 0 ? `, besides the unknown tokens of ${missing.join(", ")}` : "";
  return `In all, ${shortCost(total, "weighted tokens")}${rest}.`;
}
