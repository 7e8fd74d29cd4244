import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanEnvironment, makeBot, packageRoot, run } from "../../test/support/bot.ts";
import { addHerdr, logCycle } from "../../test/support/liveness.ts";
import { until } from "../../test/support/until.ts";
import { percentile } from "../report.ts";

export interface Findings {
  rows: { what: string; ours: string; bound?: string; met?: boolean; monit?: string }[];
  notes: string[];
}

export type Host = Awaited<ReturnType<typeof makeHost>>;

export const MANAGER = "/sys/fs/cgroup/user.slice/user-0.slice/user@0.service";

/** Runs a command beside a new private manager. */
function underSystemd(command: string[], variables = {}) {
  // The script sets a HOME of its own.
  const env = { ...cleanEnvironment("/nonexistent"), ...variables };
  return run(join(packageRoot, "test/support/with-user-systemd"), command, { env });
}

/** Why nothing can be measured under systemd here, if that is so. */
export async function whySkipped(): Promise<string | undefined> {
  const { code, stderr } = await underSystemd(["true"]);
  return code === 0 ? undefined : `Skipped, since a private systemd cannot start here: ${stderr.trim()}`;
}

/** Calls `measure` of the bundle at `url` beside a manager that has seen nothing else, and gives the JSON that it prints. */
export async function measureApart<Result>(url: string, args: string[], variables = {}): Promise<Result> {
  const call = `import(${JSON.stringify(url)}).then((bench) => bench.measure(...${JSON.stringify(args)}))`;
  const { code, stdout, stderr } = await underSystemd([process.execPath, "-e", call], variables);
  if (code !== 0) throw new Error(`${args.join(" ")} failed:\n${stderr}`);
  return JSON.parse(stdout);
}

/** Gives a scenario a bot on the default settings, not yet installed, whose agent is idle in a fake herdr. */
export async function withHost<Result>(scenario: (host: Host) => Promise<Result>): Promise<Result> {
  const cleanups: (() => unknown)[] = [];
  try {
    return await scenario(await makeHost((cleanup) => void cleanups.unshift(cleanup)));
  } finally {
    systemctl("stop", "opsbot-*");
    for (const cleanup of cleanups) await cleanup();
  }
}

async function makeHost(onFinished: (cleanup: () => unknown) => void) {
  const bot = makeBot({}, { home: homedir(), onFinished });
  Object.assign(bot.env, { XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR, CLAUDE_CODE_SESSION_ID: "the-loop" });
  bot.script("heartbeat.d/10-quiet", "true");
  bot.script("escalate.d/10-chat", `[ "$OPSBOT_EVENT" != alert ] || date +%s%3N >>'${bot.scratch}/alerts'`);
  logCycle(bot, 0);

  const host = {
    bot,
    onFinished,
    ...(await addHerdr(bot, { onFinished })),
    /** Runs the CLI, and fails unless it exits with `expected`. */
    async cli(args: string, expected = 0, options = {}) {
      const { code, stdout, stderr } = await bot.cli(args, options);
      if (code !== expected) throw new Error(`${args} exited ${code}: ${stdout}${stderr}`);
    },
    /** Installs, and waits out the first runs. */
    async install(settings = {}) {
      bot.configure(settings);
      // The watchdog polls for a while after the settings are saved.
      utimesSync(bot.path("opsbot.json"), 0, 0);
      await host.cli("infra install");
      const hasFired = (timer: string) => systemctl("show", "--value", "--property=LastTriggerUSec", timer) !== "";
      await until("the timers have fired", () =>
        ["opsbot-ops-watchdog.timer", "opsbot-ops-nudge.timer"].every(hasFired),
      );
      await host.settle();
    },
    /** Waits until no job runs or is asked for. It does not ask systemd, whose CPU time may be under measurement. */
    async settle() {
      const deadline = performance.now() + 30_000;
      for (let calm = 0; calm < 4; await sleep(25)) {
        if (performance.now() > deadline) throw new Error(`The jobs do not come to rest: ${runningUnits().join(" ")}`);
        const flagged = ["check", "nudge", "watchdog"].some((job) => bot.exists(`.git/opsbot/${job}.flag`));
        calm = flagged || runningUnits().some((name) => /^opsbot-ops-(?!monitor)/.test(name)) ? 0 : calm + 1;
      }
    },
  };
  return host;
}

export function systemctl(...args: string[]): string {
  return execFileSync("systemctl", ["--user", ...args], { encoding: "utf8", stdio: "pipe" }).trim();
}

/** The units that have a cgroup, as any with a process does. */
export function runningUnits(): string[] {
  return readdirSync(MANAGER)
    .filter((name) => name.endsWith(".slice"))
    .flatMap((slice) => readdirSync(`${MANAGER}/${slice}`))
    .filter((name) => /\.(service|scope)$/.test(name));
}

/** Milliseconds of CPU used in a cgroup and below it, by ended processes too. */
export function cpuOf(cgroup: string): number {
  return Number(/^usage_usec (\d+)/m.exec(readFileSync(`${cgroup}/cpu.stat`, "utf8"))?.[1]) / 1000;
}

export const median = (values: readonly number[]) => percentile(values, 50) ?? Number.NaN;

/** The median, and the slowest in brackets. */
export function delays(values: readonly number[]): string {
  return `${median(values).toFixed(0)} ms (${Math.max(...values).toFixed(0)})`;
}

/** How often these jobs have run to their end. */
export function runsOf(...jobs: string[]): number {
  const matches = ["JOB_TYPE=start", "JOB_RESULT=done", ...jobs.map((job) => `USER_UNIT=opsbot-ops-${job}.service`)];
  return (
    execFileSync("journalctl", ["--quiet", "--output=cat", ...matches], { encoding: "utf8" }).split("\n").length - 1
  );
}

/** Milliseconds used by the manager, all its units and the journal, which has no cgroup of its own here. */
export function cpuUsed(): number {
  journal ??= readdirSync("/proc").find((pid) => /^\d+$/.test(pid) && readProc(pid, "comm") === "systemd-journal\n");
  if (!journal) throw new Error("The journal is not running.");
  return cpuOf(MANAGER) + Number.parseInt(readProc(journal, "schedstat"), 10) / 1e6;
}

let journal: string | undefined;
const readProc = (pid: string, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
