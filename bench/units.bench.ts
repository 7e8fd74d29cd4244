import { availableParallelism, cpus, loadavg } from "node:os";
import { join } from "node:path";
import { cleanEnvironment, packageRoot, run } from "../test/support/bot.ts";
import { table } from "./report.ts";
import { alertDelay } from "./units/alert.ts";
import { type Findings, withHost } from "./units/host.ts";
import { idleCost } from "./units/idle.ts";
import { manyMonitors } from "./units/infra.ts";
import { findMonit } from "./units/monit.ts";
import { wakeDelay } from "./units/wake.ts";

const SCENARIOS = { wakeDelay, alertDelay, idleCost, manyMonitors };

export default async function units(): Promise<string> {
  const trial = await underSystemd(["true"]);
  if (trial.code !== 0) return `Skipped, since a private systemd cannot start here: ${trial.stderr.trim()}`;

  const loadBefore = load();
  const findings: Findings[] = [];
  for (const name of Object.keys(SCENARIOS)) {
    const code = `import(${JSON.stringify(import.meta.url)}).then((bench) => bench.measure("${name}"))`;
    const { code: status, stdout, stderr } = await underSystemd([process.execPath, "-e", code]);
    if (status !== 0) throw new Error(`${name} failed:\n${stderr}`);
    findings.push(JSON.parse(stdout));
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

function underSystemd(command: string[]) {
  // The script sets a HOME of its own.
  const env = { ...cleanEnvironment("/nonexistent"), MONIT: findMonit() };
  return run(join(packageRoot, "test/support/with-user-systemd"), command, { env });
}

const load = () => loadavg()[0]?.toFixed(2);
