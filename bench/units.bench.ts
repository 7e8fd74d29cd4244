import { availableParallelism, cpus, loadavg } from "node:os";
import { table } from "./report.ts";
import { alertDelay } from "./units/alert.ts";
import { type Findings, measureApart, whySkipped, withHost } from "./units/host.ts";
import { idleCost } from "./units/idle.ts";
import { manyMonitors } from "./units/infra.ts";
import { findMonit } from "./units/monit.ts";
import { wakeDelay } from "./units/wake.ts";

const SCENARIOS = { wakeDelay, alertDelay, idleCost, manyMonitors };

export default async function units(): Promise<string> {
  const skipped = await whySkipped();
  if (skipped) return skipped;

  const loadBefore = load();
  const findings: Findings[] = [];
  for (const name of Object.keys(SCENARIOS)) {
    findings.push(await measureApart(import.meta.url, [name], { MONIT: findMonit() }));
  }
  const rows = findings
    .flatMap(({ rows }) => rows)
    .map(({ what, ours, bound = "", met, monit = "" }) => [what, ours, bound, bound && (met ? "yes" : "NO"), monit]);
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}; load ${loadBefore} before and ${load()} after.`,
    ...(findMonit() ? [] : ["monit is left out: put it on PATH, or name the program in $MONIT."]),
    table([["What", "opsbot-core", "Bound", "Met", "monit"], ...rows]),
    ...findings.flatMap(({ notes }) => notes),
  ].join("\n\n");
}

/** The bundle calls this on itself, once for each scenario, beside a manager that has seen nothing else. */
export async function measure(name: keyof typeof SCENARIOS): Promise<void> {
  console.log(JSON.stringify(await withHost(SCENARIOS[name])));
}

const load = () => loadavg()[0]?.toFixed(2);
