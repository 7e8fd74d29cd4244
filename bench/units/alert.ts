import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/system/time.ts";
import { until } from "../../test/support/until.ts";
import { delays, type Findings, type Host, median } from "./host.ts";
import { startMonit } from "./monit.ts";

const SAMPLES = 9;
const LIMIT_SECONDS = 3;

/** From the end of the silence that is allowed until the alert's script runs. Ours and monit get the same deadline. */
export async function alertDelay(host: Host): Promise<Findings> {
  const { bot } = host;
  const file = (name: string) => join(bot.scratch, name);
  const firstAfter = (name: string, time: number) =>
    until(`${name} has an alert`, () => timesIn(file(name)).find((at) => at >= time));
  writeFileSync(file("tell"), '#!/bin/sh\ndate +%s%3N >>"$1"\n', { mode: 0o755 });
  writeFileSync(file("alive"), "");
  const checks = [
    `check file alive with path ${file("alive")}`,
    `if mtime > ${LIMIT_SECONDS} seconds then exec "${file("tell")} ${file("monit")}"`,
  ];
  host.agent.status = "working";
  await host.install({ liveness: { watchdog_minutes: LIMIT_SECONDS / 60 } });

  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < SAMPLES; round++) {
    await host.cli("cycle begin");
    const alive = Date.parse(bot.jsonl("logs/cycle.jsonl").at(-1).at);
    const deadline = alive + LIMIT_SECONDS * SECOND;
    utimesSync(file("alive"), new Date(alive), new Date(alive));
    // monit keeps the phase that it starts with, so the rounds spread its start evenly over a second.
    await sleep(Math.max(0, alive + (1 + (round + 0.5) / SAMPLES) * SECOND - Date.now()));
    const monit = startMonit(bot.scratch, checks);
    ours.push((await firstAfter("alerts", alive + SECOND)) - deadline);
    if (monit) theirs.push((await firstAfter("monit", alive + SECOND)) - deadline);
    monit?.stop();
    await host.settle();
  }
  if (Math.min(...ours) < 0) throw new Error(`An alert came before its deadline: ${ours.join(", ")} ms`);
  const monit = theirs.length > 0 ? delays(theirs) : undefined;
  const what = "Deadline to alert";
  return { rows: [{ what, ours: delays(ours), bound: "1000 ms", met: median(ours) <= SECOND, monit }], notes: [] };
}

function timesIn(path: string): number[] {
  return existsSync(path) ? readFileSync(path, "utf8").trim().split("\n").map(Number) : [];
}
