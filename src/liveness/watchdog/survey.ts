import * as z from "zod/mini";
import { differs } from "../../infra/installed/compare.ts";
import { faultOf, isStopped, type Live, LOOP } from "../../infra/installed/live.ts";
import { type Inspected, inspectUnits } from "../../infra/installed/status.ts";
import { readStreak } from "../../infra/running/streak.ts";
import { missingForRestart } from "../../infra/variables.ts";
import { awayFromHome } from "../../scripts/away.ts";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { stateFile } from "../../state/store/state-file.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { packageVersion } from "../../system/package.ts";
import { readSecrets, redact } from "../../system/secrets.ts";
import { journalCommand, journalTail } from "../../system/systemd/journal.ts";
import { count, linesOf, oneLine } from "../../system/text.ts";
import { MINUTE, SECOND } from "../../system/time.ts";

export interface UnitFinding {
  /** `probe:<m>`, `watcher:<m>`, `drift` or `programs`. */
  key: string;
  /** Reads after "<bot> on <host>: ". */
  title: string;
  cause: "probe-failing" | "watcher-failing" | "drift" | "program-missing";
  detail: string;
  advice: string;
}

/** The keys of the last survey. systemd counts restarts from nought again after an install or a boot. */
const lastListed = stateFile("failing-monitors.json", z.array(z.string()), []);

const JOURNAL = { lines: 5, patience: 5 * SECOND };
const DRIFT_SHOWN = 5;

/** What is wrong with the bot's units now. Undefined when that cannot be told, as away from home, or none are installed. */
export function surveyUnits(bot: Bot): UnitFinding[] | undefined {
  try {
    if (!installation.read(bot) || awayFromHome(bot)) return undefined;
    const { units, problems } = inspectUnits(bot);
    const listed = lastListed.read(bot);
    const giveUp = performance.now() + JOURNAL.patience;
    const monitors = units.flatMap((unit) => {
      const trouble = monitorFinding(bot, unit, listed);
      if (!trouble) return [];
      const said = lastLines(bot, unit.entry.name, giveUp - performance.now());
      return { ...trouble, detail: [trouble.detail, ...said].join("\n") };
    });
    remember(bot, monitors);
    return [...monitors, ...driftFinding(bot, units, problems), ...programFinding(bot)];
  } catch {
    return undefined;
  }
}

function monitorFinding(bot: Bot, { entry, live }: Inspected, listed: string[]): UnitFinding | undefined {
  const unit = entry.file && !entry.conflict ? entry.wanted?.unit : undefined;
  if (unit?.kind !== "probe" && unit?.kind !== "watcher") return undefined;
  const key = `${unit.kind}:${unit.monitor}`;
  const advice = `Read ${journalCommand(unit.name)}, correct the cause, then run: systemctl --user restart ${unit.name}`;
  if (unit.kind === "probe") {
    const streak = readStreak(bot, unit.name);
    if (!streak) return undefined;
    const detail = `its last ${streak.failures} runs failed (${streak.ending})`;
    return { key, title: `the probe ${unit.monitor} keeps failing`, cause: "probe-failing", detail, advice };
  }
  if (live.active === "active" && hasSettled(bot, live, listed.includes(key))) return undefined;
  const title = `the watcher ${unit.monitor} ${isStopped(live) ? "is down" : "keeps restarting"}`;
  const detail = faultOf(unit, live) ?? `it has not stayed up for long (${count(live.restarts, "restart")})`;
  return { key, title, cause: "watcher-failing", detail, advice };
}

/** A suspect watcher must stay up a while, though less than `failing_minutes`, or one crash would be an incident. */
function hasSettled({ settings }: Bot, live: Live, wasListed: boolean): boolean {
  if (!wasListed && live.restarts < LOOP.restarts) return true;
  return live.uptime >= Math.min(5 * MINUTE, Math.max(10 * SECOND, (settings.liveness.failing_minutes * MINUTE) / 2));
}

function lastLines(bot: Bot, unit: string, patience: number): string[] {
  // More is read than is shown, so that a secret of several lines is whole when it is looked for.
  const text = patience >= 1 ? journalTail(unit, 100, Math.floor(patience)) : "";
  const lines = linesOf(redact(text, readSecrets(bot.settings.name))).slice(-JOURNAL.lines);
  return lines.map((line) => `> ${oneLine(line, 160)}`);
}

function driftFinding(bot: Bot, units: Inspected[], problems: string[]): UnitFinding[] {
  const upgraded = installation.read(bot)?.version !== packageVersion();
  const drifted = units
    .filter((unit) => hasDrifted(unit) && !(upgraded && mayBeOnlyOlder(unit)))
    .map(({ entry, state, reason }) => `${entry.name} is ${state}: ${reason}`);
  const lines = [...problems, ...drifted].map((line) => oneLine(line));
  if (lines.length === 0) return [];
  const more = lines.length > DRIFT_SHOWN ? [`and ${lines.length - DRIFT_SHOWN} more`] : [];
  return [
    {
      key: "drift",
      title: "its units have drifted from its settings",
      cause: "drift",
      detail: [...lines.slice(0, DRIFT_SHOWN), ...more].join("\n"),
      advice: `${problems.length > 0 ? "Correct monitor.d/, then run" : "Run"}: ${commandLine(bot, "infra install")}`,
    },
  ];
}

function programFinding(bot: Bot): UnitFinding[] {
  const missing = missingForRestart(bot).join(" and ");
  if (!missing) return [];
  return [
    {
      key: "programs",
      title: "a restart of its agent would fail",
      cause: "program-missing",
      detail: `the bot's PATH does not lead to ${missing}`,
      advice: `In a shell that finds ${missing}, run: ${commandLine(bot, "upgrade")}`,
    },
  ];
}

function hasDrifted({ entry, live, state }: Inspected): boolean {
  // A drop-in for all services, too, leaves a unit waiting for a reload.
  if (state === "stale") return differs(entry) || !live.needsReload;
  if (state !== "failed") return state !== "current" && state !== "overridden";
  const kind = entry.wanted?.unit.kind;
  return (kind === "timer" || kind === "path") && (isStopped(live) || live.dropIns.length === 0);
}

/** Each version words its services in its own way, and those of an older one go on working until `upgrade`. */
function mayBeOnlyOlder({ entry: { name, wanted, file }, state }: Inspected): boolean {
  if (state !== "stale" || !name.endsWith(".service") || !file?.marker) return false;
  return wanted?.unit.kind !== "watcher" || wanted.unit.digest === file.marker.digest;
}

function remember(bot: Bot, troubles: UnitFinding[]): void {
  const keys = troubles.map(({ key }) => key);
  try {
    lastListed.write(bot, keys);
  } catch {
    // A full disk is when probes fail, and must not hide them.
  }
}
