import { DAY, HOUR, MINUTE } from "../src/system/time.ts";
import { fixedLimits } from "../test/unit/liveness/simulation/fixed-limits.ts";
import { opsbot } from "../test/unit/liveness/simulation/opsbot.ts";
import { DAYS, HAPPENINGS, STALLS, scenarioOf, withStalls } from "../test/unit/liveness/simulation/scenario.ts";
import { simulate } from "../test/unit/liveness/simulation/simulate.ts";
import type { Trouble, World } from "../test/unit/liveness/simulation/world.ts";
import { percentile, table } from "./report.ts";

const SEEDS = 20;
const SEEDS_WITH_STALLS = 5;

const withoutRecovery = (world: World) => opsbot(world, false);

export default function recovery(): string {
  const scenarios = Array.from({ length: SEEDS }, (_, index) => scenarioOf(index + 1));
  const ours = scenarios.map((scenario) => simulate(scenario, opsbot));
  const sleeping = scenarios.map((scenario) => simulate(scenario, opsbot, "systemd"));
  const fixed = scenarios.map((scenario) => simulate(scenario, fixedLimits));
  const unaided = scenarios.map((scenario) => simulate(scenario, withoutRecovery));
  const stalling = [opsbot, withoutRecovery].map((policy) =>
    scenarios.slice(0, SEEDS_WITH_STALLS).map((scenario) => simulate(withStalls(scenario), policy)),
  );
  const columns = [sleeping, ours, unaided, fixed];
  const names = ["systemd's clock", "Agent's clock", "No recovery", "Fixed limits"];
  const row = (name: string, figure: (worlds: World[]) => string) => [name, ...columns.map(figure)];
  const perRun = (count: (world: World) => number) => (worlds: World[]) =>
    (sum(worlds.map(count)) / worlds.length).toFixed(1);
  const downtime = (world: World) => sum(stopsOf([world]).map((stop) => stop.downtime));

  const totals = [
    [`Per ${DAYS} days`, ...names],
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
      perRun((world) => stopsOf([world]).length),
    ),
    row(
      "Stops alerted",
      perRun((world) => alertDelays(stopsOf([world])).length),
    ),
    row("Time to alert, median minutes", (worlds) => minutes(alertDelays(stopsOf(worlds)), 50)),
    row("Time to alert, 95th percentile", (worlds) => minutes(alertDelays(stopsOf(worlds)), 95)),
    row("Wait of an item, median minutes", (worlds) => minutes(waitsOf(worlds), 50)),
    row("Wait of an item, 95th percentile", (worlds) => minutes(waitsOf(worlds), 95)),
    row(
      "Cycles",
      perRun(({ counts }) => counts.cycles),
    ),
  ];
  const byFault = Object.keys(HAPPENINGS).flatMap((kind) => {
    const all = columns.map((worlds) => stopsOf(worlds).filter(({ cause }) => cause.kind === kind));
    if (all.flat().length === 0) return [];
    const downtimes = all.map((stops) =>
      minutes(
        stops.map((stop) => stop.downtime),
        50,
      ),
    );
    const alerts = all.map((stops) => `${minutes(alertDelays(stops), 50)} (${alertedShare(stops)})`);
    return [{ kind, downtimes, alerts }];
  });
  const byStall = Object.keys(STALLS).flatMap((kind) => {
    const all = stalling.map((worlds) => stopsOf(worlds).filter(({ cause }) => cause.kind === kind));
    const cell = (stops: Trouble[]) =>
      `${minutes(
        stops.map((stop) => stop.downtime),
        50,
      )} (${alertedShare(stops)})`;
    return all.flat().length > 0 ? [[kind, ...all.map(cell)]] : [];
  });
  const violations = [sleeping, ours, unaided, ...stalling].flatMap((worlds) =>
    worlds.flatMap(({ violations: broken, sleeps }, index) =>
      broken.map((each) => ({ seed: index + 1, sleeps, ...each })),
    ),
  );
  if (violations.length > 0) throw new Error(`The simulation broke a promise: ${JSON.stringify(violations[0])}`);

  return [
    `Simulated, not measured on a live bot: ${SEEDS} seeds of ${DAYS} days, the same faults for every column.`,
    table(totals),
    "Median minutes for a stop, by its first fault. In brackets, the share of stops that were alerted.",
    table([["Downtime", ...names], ...byFault.map(({ kind, downtimes }) => [kind, ...downtimes])]),
    table([["Time to alert", ...names], ...byFault.map(({ kind, alerts }) => [kind, ...alerts])]),
    table([
      ["Downtime with stalls added", "Agent's clock", "No recovery"],
      ...byStall,
      [`All faults, hours per ${DAYS} days`, ...stalling.map(perRun((world) => downtime(world) / HOUR))],
    ]),
  ].join("\n\n");
}

/** From when work was held up to the first alert on any channel. An alert that came even earlier counts as 0. */
function alertDelays(stops: readonly Trouble[]): number[] {
  return stops.flatMap(({ heard, stalled = Infinity }) => {
    const alert = heard.find(({ event }) => event === "alert");
    return alert ? Math.max(0, alert.at - stalled) : [];
  });
}

function alertedShare(stops: readonly Trouble[]): string {
  return `${Math.round((100 * alertDelays(stops).length) / stops.length)}%`;
}

function minutes(spans: readonly number[], percent: number): string {
  const span = percentile(spans, percent);
  return span === undefined ? "-" : (span / MINUTE).toFixed(1);
}

const stopsOf = (worlds: readonly World[]) => worlds.flatMap(({ stops, checkStops }) => [...stops, ...checkStops]);
const waitsOf = (worlds: readonly World[]) => worlds.flatMap(({ waits }) => waits);
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
