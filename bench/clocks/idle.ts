import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { HOUR, SECOND } from "../../src/system/time.ts";
import { until } from "../../test/support/until.ts";
import { sleepsOfADay } from "../units/day.ts";
import { cpuUsed, median, runsOf } from "../units/host.ts";
import type { Loop } from "./bot.ts";

/** The cadence and the timers run at this many times their speed. */
const SPEED = 150;
/** Each length of sleep is repeated until it has filled this many real seconds. */
const WINDOW = 12;
const JOBS = ["check", "nudge", "watchdog"];

/** Something that happens `times` a day, and what it costs each time. `cpu` is in milliseconds. */
export interface Part {
  name: string;
  times: number;
  turns: number;
  runs: number;
  cpu: number;
}

/** A weekday on which nothing arrives. Each length of sleep is sat through, sped up, with whatever systemd starts in it. */
export async function idleDay(loop: Loop): Promise<Part[]> {
  const { host, clock, settings, turns, rest } = loop;
  const { bot } = host;
  const counter = join(bot.scratch, "checks");
  const checks = () => readFileSync(counter).length;
  bot.script("heartbeat.d/20-count", `echo >>'${counter}'`);
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Add a heartbeat");
  await host.install();
  await rest();
  loop.beginTurn();
  await rest();

  async function check() {
    if (clock === "agent") loop.beginTurn();
    else await runJob("check");
    await rest();
  }

  /** The cost of `act`, divided into `count` equal shares. */
  async function costOf(act: () => Promise<unknown>, count = 1) {
    const before = { turns: turns.length, runs: runsOf(...JOBS), cpu: allCpu() };
    await act();
    const cpu = allCpu() - before.cpu;
    const runs = runsOf(...JOBS) - before.runs;
    return { turns: (turns.length - before.turns) / count, runs: runs / count, cpu: cpu / count };
  }

  async function surveyAndCommit() {
    const round = () => costOf(() => check().then(() => runJob("watchdog")));
    const extras: number[] = [];
    while (extras.length < 3) {
      const plain = await round();
      rmSync(bot.path(".git/opsbot/survey.json"));
      backdateLastCommit(loop);
      extras.push((await round()).cpu - plain.cpu);
    }
    return { turns: 0, runs: 0, cpu: Math.max(0, median(extras)) };
  }

  const parts: Part[] = [{ name: "the hour's commit and survey", times: 24, ...(await surveyAndCommit()) }];
  if (clock === "systemd") {
    const rollCall = await costOf(async () => {
      const before = turns.length;
      bot.configure({ loop: { roll_call_hours: SECOND / HOUR } });
      await runJob("nudge");
      bot.configure({ loop: { roll_call_hours: settings.loop.roll_call_hours } });
      await until("the roll call comes", () => turns.length > before);
      await rest();
    });
    parts.push({ name: "the roll call", times: 24 / settings.loop.roll_call_hours, ...rollCall });
  }

  const { interval_minutes, nudge_minutes, watchdog_minutes } = settings.liveness;
  const scaled = Object.entries({ interval_minutes, nudge_minutes, watchdog_minutes });
  bot.configure({ liveness: Object.fromEntries(scaled.map(([key, minutes]) => [key, minutes / SPEED])) });
  const sleeps = sleepsOfADay();
  async function passChecks(count: number) {
    const goal = checks() + count;
    await until("the checks have run", () => checks() >= goal);
    const at = Date.now();
    await rest();
    return at;
  }
  for (const [index, seconds] of [...new Set(sleeps)].toSorted((a, b) => a - b).entries()) {
    const sleep = seconds / SPEED;
    await host.install({ cadence: { night: sleep, quiet: sleep, quiet_working: sleep } });
    if (index === 0) await check();
    // A timer from the last cadence is still to fire, and must not end the sleep that is measured.
    const began = await passChecks(1);
    const count = Math.ceil(WINDOW / sleep);
    const cost = await costOf(async () => {
      const slept = ((await passChecks(count)) - began) / SECOND / count;
      if (slept < sleep - 1) throw new Error(`A sleep of ${sleep} s ended after ${slept} s.`);
    }, count);
    const times = sleeps.filter((each) => each === seconds).length;
    parts.push({ name: `a check and ${seconds / 60} minutes of sleep`, times, ...cost });
  }
  loop.cancelOwnWake();
  return parts;
}

/** It must not block, because the job may ask the fake herdr, which runs in this process. */
function runJob(job: string) {
  return promisify(execFile)("systemctl", ["--user", "start", `opsbot-ops-${job}.service`]);
}

/** Has the bot believe that its last commit is two hours old, so that the next check commits. */
function backdateLastCommit({ host: { bot } }: Loop): void {
  const file = ".git/opsbot/branch-commit.json";
  bot.write(file, JSON.stringify({ ...JSON.parse(bot.read(file)), at: Date.now() - 2 * HOUR }));
}

/** Milliseconds used by systemd and by this process's children, which are the agent's commands and hooks. */
function allCpu(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(" ").slice(15, 17);
  // The kernel reports these in hundredths of a second.
  return cpuUsed() + (Number(user) + Number(system)) * 10;
}
