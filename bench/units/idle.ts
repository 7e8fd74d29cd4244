import { readdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY, MINUTE, SECOND } from "../../src/system/time.ts";
import { table } from "../report.ts";
import { DEFAULTS, sleepsOfADay } from "./day.ts";
import { cpuUsed, type Findings, type Host, median, runningUnits, runsOf, systemctl } from "./host.ts";
import { startMonit } from "./monit.ts";

const SAMPLES = 9;
/** The periodic timers are counted at this many times their speed. */
const SPEED = 200;
const MONIT_WINDOW = 20 * SECOND;

/** A working day of quiet cycles, extrapolated from what each kind of run costs and how often systemd starts it. */
export async function idleCost(host: Host): Promise<Findings> {
  await host.install();
  await host.cli("cycle begin");
  const sleeps = sleepsOfADay();
  const kinds = [
    { name: "Both jobs, after a cycle", act: () => host.cli("cycle begin") },
    { name: "Both jobs, after the Stop hook", act: () => stopHook(host, 20 * SECOND) },
    { name: "Watchdog at its timer, with a survey", timer: "watchdog", act: () => tick(host, "watchdog") },
    { name: "Nudge at its timer", timer: "nudge", act: () => tick(host, "nudge") },
  ].map((kind) => ({ ...kind, cpu: [] as number[], runs: [] as number[] }));
  for (let round = 0; round < SAMPLES; round++) {
    // In a real day each cycle moves the deadlines by minutes, and so must replace their timers.
    await stopHook(host, -5 * MINUTE);
    await host.settle();
    const armed = deadlineTimers();
    for (const kind of kinds) {
      const [runs, cpu] = [runsOf("nudge", "watchdog"), cpuUsed()];
      await kind.act();
      await host.settle();
      kind.cpu.push(cpuUsed() - cpu);
      kind.runs.push(runsOf("nudge", "watchdog") - runs);
    }
    if (deadlineTimers().some((timer) => armed.includes(timer))) throw new Error("A cycle left a deadline unmoved.");
  }
  const resident = runningUnits().filter((name) => name !== "init.scope");
  const monit = await monitAtRest(host);
  const ticks = await timerRuns(host, sleeps);

  const day = kinds.map(({ name, timer, cpu, runs }) => {
    const times = timer ? (ticks[timer] ?? 0) : sleeps.length;
    return { name, each: median(cpu), times, runs: times * median(runs), seconds: (times * median(cpu)) / SECOND };
  });
  const total = day.reduce((sum, { seconds }) => sum + seconds, 0);
  return {
    rows: [
      {
        what: "Idle: resident",
        ours: resident.join(", ") || "nothing",
        bound: "nothing",
        met: resident.length === 0,
        monit: monit && `${monit.mebibytes.toFixed(1)} MiB`,
      },
      {
        what: "Idle: CPU-seconds a day, extrapolated",
        ours: total.toFixed(1),
        monit: monit?.secondsADay.toFixed(1),
      },
    ],
    notes: [
      table([
        ["An idle working day", "CPU ms each", "Times", "Unit runs", "CPU-seconds"],
        ...day.map((row) => [row.name, row.each.toFixed(0), `${row.times}`, `${row.runs}`, row.seconds.toFixed(1)]),
      ]),
    ],
  };
}

/** Claude Code ends a turn with a wake armed, which is `lag` later than the promised one. */
function stopHook(host: Host, lag: number) {
  const due = Date.parse(host.bot.jsonl("logs/cycle.jsonl").at(-1).due);
  const wake = { prompt: DEFAULTS.loop.prompt, next_fire_at: due + lag };
  const input = { hook_event_name: "Stop", session_id: "the-loop", cwd: host.bot.root, session_crons: [wake] };
  return host.cli("hook event --client claude", 0, { input: JSON.stringify(input) });
}

function deadlineTimers(): string[] {
  return readdirSync(`${process.env.XDG_RUNTIME_DIR}/systemd/transient`).filter((name) => name.endsWith(".timer"));
}

function tick({ bot }: Host, job: string): void {
  // By the time of the watchdog's timer, its last survey of the units is too old.
  if (job === "watchdog") rmSync(bot.path(".git/opsbot/survey.json"));
  systemctl("start", `opsbot-ops-${job}.service`);
}

/** How often each job is started between a day's cycles. Each length of sleep is sat through once, sped up. */
async function timerRuns(host: Host, sleeps: number[]): Promise<Record<string, number>> {
  await host.install({ liveness: { interval_minutes: DEFAULTS.liveness.interval_minutes / SPEED } });
  const runs = { nudge: 0, watchdog: 0 };
  for (const seconds of new Set(sleeps)) {
    await host.cli("cycle begin");
    await host.settle();
    const before = { nudge: runsOf("nudge"), watchdog: runsOf("watchdog") };
    // The turn itself takes time, so a timer that is due as the sleep ends still fires.
    await sleep((seconds * SECOND + MINUTE) / SPEED);
    await host.settle();
    const times = sleeps.filter((each) => each === seconds).length;
    for (const job of ["nudge", "watchdog"] as const) runs[job] += times * (runsOf(job) - before[job]);
  }
  return runs;
}

async function monitAtRest({ bot }: Host) {
  const checks = [`check file log with path ${bot.path("logs/cycle.jsonl")}`, "if mtime > 60 minutes then alert"];
  const monit = startMonit(bot.scratch, checks);
  if (!monit) return undefined;
  await sleep(1.5 * SECOND);
  const before = monit.cpu();
  await sleep(MONIT_WINDOW);
  const figures = {
    secondsADay: ((monit.cpu() - before) / MONIT_WINDOW) * (DAY / SECOND),
    mebibytes: monit.mebibytes(),
  };
  monit.stop();
  return figures;
}
