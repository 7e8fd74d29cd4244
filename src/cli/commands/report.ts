import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { command, type Reply } from "../../command.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { reportPage } from "../../operator/report/page.ts";
import { buildReport, type Day, type Report, type Tally } from "../../operator/report/report.ts";
import { clip, type Span } from "../../operator/report/spans.ts";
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
import type { Bot } from "../../state/bot/open.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { count, oneLine } from "../../system/text.ts";
import { duration, SECOND, stamp } from "../../system/time.ts";
import { columns, paint } from "../style.ts";

const MAX_DAYS = 1000;
const CELLS = 48;
const LISTED = 10;

/** A cell shows the first of these that it touches, so that the shortest outage is seen. */
const CELL_STYLES = [
  { state: "down", glyph: "█", colour: "red", label: "outage" },
  { state: "paused", glyph: "·", colour: "yellow", label: "paused" },
  { state: "up", glyph: "─", colour: "green", label: "running" },
] as const;

export const commands = [
  command({
    name: "report",
    summary: "Show availability, outages by cause, time to recover and a timeline by day",
    flags: {
      days: { value: "N", help: "how many days, counting today (default: 7)" },
      html: { value: "FILE", help: "write it as one self-contained page" },
    },
    example: "report --days 30 --html report.html",
    async run({ flags: { days = "7", html }, ...call }) {
      if (!/^[1-9]\d*$/.test(days) || Number(days) > MAX_DAYS) {
        throw new Fault("unusable", `--days cannot be "${oneLine(days)}". Give a whole number from 1 to ${MAX_DAYS}.`);
      }
      return reportReply(await call.botOrLastGood(), Number(days), html);
    },
  }),
];

function reportReply(bot: Bot, days: number, page: string | undefined): Reply {
  const built = buildReport(bot, days);
  if (page === undefined) return { text: reportText(built), json: reportJson(built), warnings: logFaults(bot) };
  const path = resolve(page);
  try {
    // Written in place, since the path may be a link into a web root, or /dev/stdout.
    writeFileSync(path, reportPage(built));
  } catch (error) {
    throw new Fault(
      "unusable",
      `Cannot write ${path}: ${messageOf(error)}. Give --html a file in a folder that you can write to.`,
    );
  }
  return { text: page === "/dev/stdout" ? "" : `wrote ${path}`, json: { ...reportJson(built), html: path } };
}

function reportText(built: Report): string {
  const { timezone, outages } = built;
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
    columns(figures(built).map(({ label, value, details }) => [label, value, details.join(", ")])),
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
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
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

function reportJson({ name, timezone, from, to, since, total, recovery, causes, outages, pauses, days }: Report) {
  const times = (span: Span & { open: boolean }) => ({
    started: stamp(span.from),
    ended: span.open ? null : stamp(span.to),
  });
  return {
    name,
    timezone,
    from: stamp(from),
    to: stamp(to),
    since: stamp(since),
    ...tallyJson(total),
    recovery: recovery && {
      count: recovery.count,
      median_seconds: seconds(recovery.median),
      longest_seconds: seconds(recovery.longest),
    },
    causes: causes.map(({ down, ...cause }) => ({ ...cause, down_seconds: seconds(down) })),
    outages: outages.map((outage) => ({ kind: outage.kind, ...times(outage), note: outage.note })),
    pauses: pauses.map((pause) => ({ ...times(pause), reason: pause.reason })),
    days: days.map((day) => ({ date: day.date, ...tallyJson(day) })),
  };
}

function tallyJson({ availability, up, down, paused, cycles, degraded, nudge, wake, restart }: Tally) {
  const time = { up_seconds: seconds(up), down_seconds: seconds(down), paused_seconds: seconds(paused) };
  return { availability, ...time, cycles, degraded, nudges: nudge, wakes: wake, restarts: restart };
}

function seconds(span: number): number {
  return Math.round(span / SECOND);
}
