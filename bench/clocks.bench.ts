import { availableParallelism, cpus, loadavg } from "node:os";
import { type Clock, startBot } from "./clocks/bot.ts";
import { type Delays, promptDelays } from "./clocks/delay.ts";
import { idleDay, type Part } from "./clocks/idle.ts";
import { table } from "./report.ts";
import { delays, measureApart, whySkipped, withHost } from "./units/host.ts";

const CLOCKS: Clock[] = ["systemd", "agent"];
const SCENARIOS = { idleDay, promptDelays };

export default async function clocks(): Promise<string> {
  const skipped = await whySkipped();
  if (skipped) return skipped;

  // Both days are mostly sleep, and each counts only its own CPU time, so they run side by side.
  const days = await Promise.all(CLOCKS.map((clock) => measureApart<Part[]>(import.meta.url, ["idleDay", clock])));
  const waits: Delays[] = [];
  for (const clock of CLOCKS) waits.push(await measureApart(import.meta.url, ["promptDelays", clock]));

  const total = (day: Part[], key: "turns" | "cpu") => day.reduce((sum, part) => sum + part.times * part[key], 0);
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}; load ${loadavg()[0]?.toFixed(2)}.`,
    table([
      ["`loop.clock`", ...CLOCKS.map((clock) => `\`${clock}\``)],
      ["Model turns on an idle weekday", ...days.map((day) => total(day, "turns").toFixed(0))],
      ["CPU-seconds on an idle weekday", ...days.map((day) => (total(day, "cpu") / 1000).toFixed(1))],
      ["From the start of `emit` to the prompt", ...waits.map(({ emitted }) => delays(emitted))],
      ["From a heartbeat's item to the prompt", ...waits.map(({ found }) => (found ? delays(found) : "no prompt"))],
    ]),
    table([
      ["Clock, and part of the day", "Times", "Unit runs each", "CPU ms each", "CPU-seconds"],
      ...days.flatMap((day, index) =>
        day.map(({ name, times, runs, cpu }) => [
          `\`${CLOCKS[index]}\`: ${name}`,
          `${times}`,
          runs.toFixed(1),
          cpu.toFixed(0),
          ((times * cpu) / 1000).toFixed(1),
        ]),
      ),
    ]),
  ].join("\n\n");
}

/** The bundle calls this on itself, once for each scenario and clock. */
export async function measure(name: keyof typeof SCENARIOS, clock: Clock): Promise<void> {
  console.log(JSON.stringify(await withHost(async (host) => SCENARIOS[name](await startBot(host, clock)))));
}
