import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { percentile } from "../report.ts";
import { type BenchBot, write } from "./bots.ts";

export interface Case {
  bot: BenchBot;
  command: string[];
  input?: string;
  /** What it must print and exit with, so that a quick failure cannot pass for speed. */
  prints?: RegExp;
  exit?: number;
  /** Not timed. */
  before?: () => void;
}

/** Medians, in milliseconds. The CPU time includes child processes. */
export interface Timing {
  wall: number;
  cpu: number;
}

// Node takes longer to start a program than the gate takes to run, so bash holds the stopwatch.
const STOPWATCH = 'from=$EPOCHREALTIME; "$@"; code=$? to=$EPOCHREALTIME; { echo $from $to; times; } >&3; exit $code';

/** Runs every case once a round, in a new order each time, so that a change in the load falls on all alike. */
export function race(cases: readonly Case[], rounds: number): Map<Case, Timing> {
  const runs = new Map(cases.map((each) => [each, [] as Timing[]]));
  for (let round = 0; round < rounds; round++) {
    const drawn = cases.map((each) => ({ each, lot: Math.random() })).sort((a, b) => a.lot - b.lot);
    for (const { each } of drawn) runs.get(each)?.push(run(each));
  }
  const median = (values: number[]) => percentile(values, 50) ?? Number.NaN;
  const medians = (all: Timing[]) => ({ wall: median(all.map((t) => t.wall)), cpu: median(all.map((t) => t.cpu)) });
  return new Map([...runs].map(([each, all]) => [each, medians(all)]));
}

export function run(subject: Case): Timing {
  const [clock = "", , children = ""] = execute(subject).split("\n");
  const [from = 0, to = 0] = clock.split(" ").map(Number);
  const seconds = [...children.matchAll(/(\d+)m([\d.]+)s/g)].map(([, m, s]) => Number(m) * 60 + Number(s));
  return { wall: (to - from) * 1000, cpu: seconds.reduce((sum, each) => sum + each, 0) * 1000 };
}

/** The peak resident memory of a case's Node process, in MiB, from a run of its own. */
export function peakMemory(subject: Case): number {
  const probe = 'process.on("exit", () => fs.writeSync(3, fs.readFileSync("/proc/self/status")))';
  write(subject.bot, "../probe.cjs", `const fs = require("fs"); ${probe}`);
  const said = execute(subject, { NODE_OPTIONS: `--require "${join(subject.bot.root, "../probe.cjs")}"` });
  return Number(/VmHWM:\s*(\d+) kB/.exec(said)?.[1]) / 1024;
}

function execute({ bot, command, input = "", prints = /^$/, exit = 0, before }: Case, env = {}): string {
  before?.();
  const { status, stdout, stderr, output } = spawnSync("bash", ["--norc", "-c", STOPWATCH, "bash", ...command], {
    cwd: bot.root,
    env: { ...bot.env, ...env },
    input,
    encoding: "utf8",
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  if (status === exit && prints.test(stdout) && !stderr) return output[3] ?? "";
  throw new Error(`${command.join(" ")} exited ${status}, and printed: ${stdout.slice(0, 500)}${stderr}`);
}
