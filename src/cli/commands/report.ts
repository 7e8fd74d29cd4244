import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { command, type Reply } from "../../command.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { kindsOf, shortCost } from "../../operator/cost.ts";
import {
  type BotReport,
  describeTotal,
  type FullReport,
  OVERVIEW_HEADINGS,
  overviewCells,
  readAllReports,
  readReport,
} from "../../operator/report/all.ts";
import { allReportsPage, reportPage } from "../../operator/report/page.ts";
import type { Day, Report } from "../../operator/report/report.ts";
import { clip } from "../../operator/report/spans.ts";
import {
  causeName,
  caveats,
  dayName,
  daysSinceStart,
  figures,
  moment,
  ongoing,
  percent,
  periodOf,
  unusualLength,
} from "../../operator/report/words.ts";
import { busyCycles, headlineOf, type WorkedCycle } from "../../operator/report/work.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { programName } from "../../system/launcher/command-line.ts";
import { count, oneLine } from "../../system/text.ts";
import { duration } from "../../system/time.ts";
import { reportJson } from "../report-json.ts";
import { columns, paint } from "../style.ts";
import { asDays } from "../values.ts";

const CELLS = 48;
const LISTED = 10;
const LISTED_ITEMS = 5;

/** A cell shows the first of these that it touches, so that the shortest outage is seen. */
const CELL_STYLES = [
  { state: "down", glyph: "█", colour: "red", label: "outage" },
  { state: "paused", glyph: "·", colour: "yellow", label: "paused" },
  { state: "up", glyph: "─", colour: "green", label: "running" },
] as const;

export const commands = [
  command({
    name: "report",
    summary: "Show availability, outages by cause, what was done and what it cost",
    flags: {
      days: { value: "N", help: "how many days, counting today (default: 7)" },
      all: { help: "every bot installed for this user" },
      html: { value: "FILE", help: "write it as one self-contained page" },
    },
    example: "report --days 30 --html report.html",
    async run({ flags: { days = "7", all, html }, ...call }) {
      const dayCount = asDays("--days", days);
      if (all) return everyBot(await readAllReports(dayCount, call.now, call.monitorSchemas), html);
      const bot = await call.botOrLastGood();
      const built = await readReport(bot, dayCount);
      if (html === undefined) return { text: reportText(built), json: reportJson(built), warnings: logFaults(bot) };
      return writePage(html, reportPage(built), reportJson(built));
    },
  }),
];

function everyBot(bots: readonly BotReport[], page: string | undefined): Reply {
  if (bots.length === 0) {
    throw new Fault("refused", `No bot is installed for this user. In a bot, run: ${programName()} infra install`);
  }
  const json = { bots: bots.map((bot) => ("report" in bot ? { root: bot.root, ...reportJson(bot.report) } : bot)) };
  if (page !== undefined) return writePage(page, allReportsPage(bots), json);
  const rows = bots.map((bot) => [oneLine(bot.name), ...("report" in bot ? overviewCells(bot.report) : ["unknown"])]);
  const overview = [...columns([OVERVIEW_HEADINGS.map((text) => paint("bold", text)), ...rows]), describeTotal(bots)];
  const each = bots.map((bot) =>
    "report" in bot
      ? reportText(bot.report)
      : `${paint("bold", oneLine(bot.name))} cannot be read: ${oneLine(bot.error)}`,
  );
  return { text: [overview.join("\n"), ...each].join("\n\n\n"), json };
}

function writePage(file: string, page: string, json: object): Reply {
  const path = resolve(file);
  try {
    // Written in place, since the path may be a link into a web root, or /dev/stdout.
    writeFileSync(path, page);
  } catch (error) {
    throw new Fault(
      "unusable",
      `Cannot write ${path}: ${messageOf(error)}. Give --html a file in a folder that you can write to.`,
    );
  }
  return { text: file === "/dev/stdout" ? "" : `wrote ${path}`, json: { ...json, html: path } };
}

function reportText(built: FullReport): string {
  const { timezone, outages, work } = built;
  const busy = busyCycles(work);
  const now = ongoing(built);
  const heading = [
    `${paint("bold", built.name)} · ${periodOf(built)}`,
    ...(now ? [paint(now.state === "down" ? "red" : "yellow", now.text)] : []),
    ...caveats(built),
  ];
  if (built.since === built.to) return heading.join("\n");
  const table = (title: string, rows: string[][]) =>
    rows.length > 0 ? [paint("bold", title), ...columns(rows, "  ")] : [];
  const blocks = [
    heading,
    columns([
      ...figures(built).map(({ label, value, details }) => [label, value, details.join(", ")]),
      [
        "Weighted tokens",
        shortCost(work.tokens),
        work.tokens === "unknown" ? oneLine(work.unknown.join("; ")) : kindsOf(work.tokens),
      ],
    ]),
    timeline(built),
    table(
      "By cause",
      built.causes.map((cause) => [causeName(cause.kind), count(cause.outages, "outage"), duration(cause.down)]),
    ),
    table(
      outages.length > LISTED ? `The last ${LISTED} of ${outages.length} outages` : "Outages",
      outages
        .slice(-LISTED)
        .map(({ from, to, open, kind, note }) => [
          moment(from, timezone),
          `${duration(to - from)}${open ? " so far" : ""}`,
          causeName(kind),
          oneLine(note, 60),
        ]),
    ),
    table(
      busy.length > LISTED ? `The last ${LISTED} of ${busy.length} cycles with work` : "What it did",
      busy.slice(-LISTED).flatMap((cycle) => cycleRows(cycle, timezone)),
    ),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function cycleRows(cycle: WorkedCycle, zone: string): string[][] {
  const items = (cycle.items ?? []).map(({ key, text }) => oneLine(text ? `${key}: ${text}` : key, 72));
  const more = items.length > LISTED_ITEMS ? [`and ${items.length - LISTED_ITEMS} more`] : [];
  return [
    [moment(cycle.at, zone), shortCost(cycle.tokens), oneLine(headlineOf(cycle), 120)],
    ...[...items.slice(0, LISTED_ITEMS), ...more].map((item) => ["", "", paint("dim", `- ${item}`)]),
  ];
}

function timeline(built: Report): string[] {
  const margin = " ".repeat(12);
  const hours = ["00", "06", "12", "18"].map((hour) => hour.padEnd(CELLS / 4)).join("");
  const rows = daysSinceStart(built).map((day) => {
    const notes = [
      day.nudge > 0 && count(day.nudge, "nudge"),
      unusualLength(day) && `${unusualLength(day)} day`,
    ].filter(Boolean);
    return `${dayName(day.from, built.timezone)}  ${strip(day)} ${percent(day.availability).padStart(7)}  ${notes.join(", ")}`.trimEnd();
  });
  const legend = CELL_STYLES.map(({ glyph, colour, label }) => `${paint(colour, glyph)} ${label}`).join("  ");
  return [margin + paint("dim", hours.trimEnd()), ...rows, margin + legend];
}

function strip(day: Day): string {
  const width = (day.to - day.from) / CELLS;
  return Array.from({ length: CELLS }, (_, index) => {
    const touched = clip(day.stretches, { from: day.from + index * width, to: day.from + (index + 1) * width });
    const look = CELL_STYLES.find(({ state }) => touched.some((stretch) => stretch.state === state));
    return look ? paint(look.colour, look.glyph) : " ";
  }).join("");
}
