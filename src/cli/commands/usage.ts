import { price } from "../../agent/usage/usage.ts";
import { TOKEN_KINDS } from "../../clients/tokens.ts";
import { command } from "../../command.ts";
import { type Cost, KIND_NAMES } from "../../operator/cost.ts";
import { type FullReport, readReport } from "../../operator/report/all.ts";
import { dayName, moment, periodOf } from "../../operator/report/words.ts";
import { headlineOf } from "../../operator/report/work.ts";
import { oneLine } from "../../system/text.ts";
import { stamp } from "../../system/time.ts";
import { cycleJson } from "../report-json.ts";
import { columns, paint } from "../style.ts";
import { asDays } from "../values.ts";

const LISTED = 10;

export const commands = [
  command({
    name: "usage",
    summary: "Show the tokens that the loop has spent, by day and by cycle",
    flags: {
      days: { value: "N", help: "how many days, counting today (default: 7)" },
      cycles: { help: `list every cycle of those days, and not only the last ${LISTED}` },
    },
    example: "usage --days 30",
    async run({ flags: { days = "7", cycles = false }, ...call }) {
      const dayCount = asDays("--days", days);
      const bot = await call.botOrLastGood();
      const report = await readReport(bot, dayCount);
      const { name, timezone, from, to, work } = report;
      const json = {
        name,
        timezone,
        from: stamp(from),
        to: stamp(to),
        tokens: work.tokens,
        days: [...work.days].map(([date, tokens]) => ({ date, tokens })),
        cycles: work.cycles.map(cycleJson),
        unknown: work.unknown,
      };
      return { text: usageText(report, bot.settings.budget.usd_per_million !== undefined, cycles), json };
    },
  }),
];

function usageText(report: FullReport, hasPrice: boolean, everyCycle: boolean): string {
  const { work, timezone } = report;
  const headings = [...TOKEN_KINDS.map((kind) => KIND_NAMES[kind]), "Weighted", ...(hasPrice ? ["Cost"] : [])];
  const cells = (cost: Cost) => {
    if (cost === "unknown") return headings.map(() => cost);
    const counts = [...TOKEN_KINDS.map((kind) => cost[kind]), cost.weighted].map((each) => each.toLocaleString("en"));
    return cost.usd === null ? counts : [...counts, price(cost.usd)];
  };
  const heading = (title: string) => [title, ...headings].map((text) => paint("bold", text));
  const cycles = everyCycle ? work.cycles : work.cycles.slice(-LISTED);
  const cyclesTitle = cycles.length < work.cycles.length ? `Last ${LISTED} cycles` : "Cycle";
  const rows = [
    heading("Day"),
    ...report.days.flatMap(({ date, from }) => {
      const cost = work.days.get(date);
      return cost ? [[dayName(from, timezone), ...cells(cost)]] : [];
    }),
    ...(work.days.size > 1 ? [["Total", ...cells(work.tokens)]] : []),
    ...(cycles.length > 0 ? [[], heading(cyclesTitle)] : []),
    ...cycles.map((cycle) => [moment(cycle.at, timezone), ...cells(cycle.tokens), oneLine(headlineOf(cycle), 40)]),
  ];
  return [
    `${paint("bold", report.name)} · ${periodOf(report)}`,
    ...work.unknown.map((why) => paint("yellow", `Unknown: ${oneLine(why)}.`)),
    "",
    ...columns(rows, "", (column) => column > 0 && column <= headings.length),
  ].join("\n");
}
