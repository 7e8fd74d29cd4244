import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startFault } from "../../scripts/failure.ts";
import { entriesAt, parseMonitorFile, type Script, scriptsAt } from "../../scripts/find.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { flagPath, type Job } from "../../state/flags.ts";
import { decode } from "../../system/decode.ts";
import { monitorRole, unitName } from "../../system/systemd/unit-names.ts";
import { oneLine } from "../../system/text.ts";
import { HOUR, MINUTE, parseSpan, SECOND } from "../../system/time.ts";
import { tallyCommand } from "../running/streak.ts";
import { watchdogDownFiles } from "../running/watchdog-down.ts";
import { alarmUnit } from "./alarm.ts";
import type { Unit } from "./unit.ts";

export interface Plan {
  units: Unit[];
  /** Files in `monitor.d/` that cannot become units, each with the reason. */
  problems: string[];
}

/** The units that a bot's settings and `monitor.d/` call for. */
export function planUnits(bot: Bot): Plan {
  const watchdogLimit = (2 * bot.settings.scripts.timeout_seconds + 120) * SECOND;
  const units = [
    ...jobUnits(bot, "watchdog", watchdogLimit),
    ...jobUnits(bot, "nudge", 3 * MINUTE, nudgePeriod(bot)),
    ...checkUnits(bot),
  ];
  const problems: string[] = [];
  const sources = new Map<string, string>();

  for (const script of scriptsAt(bot.root, "monitor")) {
    const refuse = (why: string) => problems.push(`opsbot.d/monitor.d/${oneLine(script.name)}: ${why}`);
    const planned = monitorUnits(bot, script);
    if (typeof planned === "string") {
      refuse(planned);
      continue;
    }
    const [service] = planned;
    const rival = sources.get(service.name);
    if (rival) refuse(`it and ${rival} would both be ${service.name}. Rename or remove one.`);
    else units.push(...planned);
    sources.set(service.name, script.name);
  }
  return { units, problems };
}

/** Monitors that are there and cannot start, each with the name of its service. */
export function unrunnableMonitors({ root, settings }: Bot): { file: string; service: string; why: string }[] {
  return entriesAt(root, "monitor").flatMap(({ name, path, skipped }) => {
    const why = skipped ?? startFault(path);
    if (!why || (skipped && !["not executable", "broken link"].includes(skipped))) return [];
    const service = unitName(settings.name, monitorRole(parseMonitorFile(name)));
    return { file: `opsbot.d/monitor.d/${oneLine(name)}`, service, why };
  });
}

/** Whether a unit is enabled and kept active. A oneshot is started by another unit. */
export function staysActive(unit: Unit): boolean {
  return unit.kind === "timer" || unit.kind === "path" || unit.kind === "watcher";
}

/** While the agent sleeps, the watchdog looks for it and starts the nudge, whose own timer can then be slower. */
function nudgePeriod({ settings: { loop, liveness } }: Bot): number {
  return liveness.interval_minutes * MINUTE * (loop.clock === "systemd" ? 6 : 1);
}

/** Deadline timers keep the cadence. This timer's period is longer than any sleep, so it fires only if one is lost. */
function checkUnits(bot: Bot): Unit[] {
  const { loop, cadence, scripts } = bot.settings;
  if (loop.clock !== "systemd") return [];
  // Each script has its own limit. This one does not count them, or adding a heartbeat would be drift.
  const limit = Math.max(HOUR, 4 * scripts.timeout_seconds * SECOND);
  return jobUnits(bot, "check", limit, cadence.cap * SECOND + MINUTE);
}

function jobUnits(bot: Bot, job: Job, limit: number, period = bot.settings.liveness.interval_minutes * MINUTE): Unit[] {
  const { name } = bot.settings;
  const [description, flag] = [`${name}: ${job}`, flagPath(bot, job)];
  const changes = job === "watchdog" ? [join(bot.root, SETTINGS_FILE)] : [];
  const onFailure = job === "watchdog" ? alarmUnit(bot) : undefined;
  const alarm = onFailure && { name: onFailure.name, untold: watchdogDownFiles(bot).untold };
  return [
    { kind: "job", name: unitName(name, job), description, args: [job, "--unit"], limit, flag, alarm },
    timer(unitName(name, job, "timer"), description, period),
    { kind: "path", name: unitName(name, job, "path"), description: `${description} flag`, flag, changes },
    ...(onFailure ? [onFailure] : []),
  ];
}

/** A monitor's units, or why it can have none. */
function monitorUnits(bot: Bot, script: Script): [Unit, ...Unit[]] | string {
  const { settings } = bot;
  const { name: monitor, span } = parseMonitorFile(script.name);
  if (!/^\w[\w.-]{0,99}$/.test(monitor))
    return "a name is up to 100 ASCII letters, digits, _, . and -, and cannot start with -. Rename it.";
  const args = ["monitor", "exec", script.name];
  const role = monitorRole({ name: monitor, span });
  const name = unitName(settings.name, role);
  if (span === undefined) {
    const digest = createHash("sha256").update(readFileSync(script.path)).digest("hex").slice(0, 16);
    return [{ kind: "watcher", name, description: `${settings.name}: watcher ${monitor}`, monitor, args, digest }];
  }
  const period = parseSpan(span);
  if (!period) {
    return `"${oneLine(span)}" is not a positive whole number and s, sec, m, min, h, hr or d. Rename it like ${monitor}@5m.`;
  }
  const seconds = settings.monitors[monitor]?.timeout_seconds ?? declaredLimit(script);
  const limit = (seconds ?? settings.scripts.timeout_seconds) * SECOND;
  const description = `${settings.name}: probe ${monitor}`;
  return [
    { kind: "probe", name, description, monitor, args, limit, tally: tallyCommand(bot, name) },
    timer(unitName(settings.name, role, "timer"), description, period),
  ];
}

/** The time limit that a probe asks for, in a comment line of its own. */
function declaredLimit({ path }: Script): number | undefined {
  const [, seconds] = /^# timeout_seconds: ([1-9]\d{0,5})$/m.exec(decode(readFileSync(path))) ?? [];
  return seconds ? Number(seconds) : undefined;
}

function timer(name: string, description: string, period: number): Unit {
  return { kind: "timer", name, description: `${description} timer`, period };
}
