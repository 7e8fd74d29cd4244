import { DAY, HOUR, MINUTE } from "../src/system/time.ts";
import { fixedLimits } from "../test/unit/liveness/simulation/fixed-limits.ts";
import { opsbot } from "../test/unit/liveness/simulation/opsbot.ts";
import { DAYS, HAPPENINGS, scenarioOf } from "../test/unit/liveness/simulation/scenario.ts";
import { simulate } from "../test/unit/liveness/simulation/simulate.ts";
import type { Trouble, World } from "../test/unit/liveness/simulation/world.ts";
import { percentile, table } from "./report.ts";

const SEEDS = 20;

export default function recovery(): string {
  const scenarios = Array.from({ length: SEEDS }, (_, index) => scenarioOf(index + 1));
  const ours = scenarios.map((scenario) => simulate(scenario, opsbot));
  const fixed = scenarios.map((scenario) => simulate(scenario, fixedLimits));
  const row = (name: string, figure: (worlds: World[]) => string) => [name, figure(ours), figure(fixed)];
  const perRun = (count: (world: World) => number) => (worlds: World[]) => (sum(worlds.map(count)) / SEEDS).toFixed(1);
  const downtime = ({ stops }: World) => sum(stops.map((stop) => stop.downtime));

  const totals = [
    [`Per ${DAYS} days`, "opsbot-core", "Fixed limits"],
    row(
      "Downtime, hours",
      perRun((world) => downtime(world) / HOUR),
    ),
    row(
      "Downtime, % of the time",
      perRun((world) => (100 * downtime(world)) / (DAYS * DAY)),
    ),
    row(
      "Stops",
      perRun(({ stops }) => stops.length),
    ),
    row(
      "Stops alerted",
      perRun(({ stops }) => alertDelays(stops).length),
    ),
    row("Time to alert, median minutes", (worlds) => minutes(alertDelays(stopsOf(worlds)), 50)),
    row("Time to alert, 95th percentile", (worlds) => minutes(alertDelays(stopsOf(worlds)), 95)),
    row(
      "Cycles",
      perRun(({ counts }) => counts.cycles),
    ),
  ];
  const byFault = Object.keys(HAPPENINGS).flatMap((kind) => {
    const both = [ours, fixed].map((worlds) => stopsOf(worlds).filter(({ cause }) => cause.kind === kind));
    if (both.flat().length === 0) return [];
    const downtimes = both.map((stops) =>
      minutes(
        stops.map((stop) => stop.downtime),
        50,
      ),
    );
    const alerts = both.map((stops) => {
      const delays = alertDelays(stops);
      return `${minutes(delays, 50)} (${Math.round((100 * delays.length) / stops.length)}%)`;
    });
    return [[kind, ...downtimes, ...alerts]];
  });
  const violations = ours.flatMap((world, index) => world.violations.map((each) => ({ seed: index + 1, ...each })));
  if (violations.length > 0) throw new Error(`The simulation broke a promise: ${JSON.stringify(violations[0])}`);

  return [
    `Simulated, not measured on a live bot: ${SEEDS} seeds of ${DAYS} days, the same faults for both policies.`,
    table(totals),
    "Median minutes for a stop, by its first fault. In brackets, the share of stops that were alerted.",
    table([["Fault", "Downtime", "Downtime, fixed", "To alert", "To alert, fixed"], ...byFault]),
  ].join("\n\n");
}

/** From when work was held up to the first alert on any channel. An alert that came even earlier counts as 0. */
function alertDelays(stops: readonly Trouble[]): number[] {
  return stops.flatMap(({ heard, stalled = Infinity }) => {
    const alert = heard.find(({ event }) => event === "alert");
    return alert ? Math.max(0, alert.at - stalled) : [];
  });
}

function minutes(spans: readonly number[], percent: number): string {
  const span = percentile(spans, percent);
  return span === undefined ? "-" : (span / MINUTE).toFixed(1);
}

const stopsOf = (worlds: readonly World[]) => worlds.flatMap(({ stops }) => stops);
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
