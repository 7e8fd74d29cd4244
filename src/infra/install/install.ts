import { join } from "node:path";
import { awayFromHome } from "../../scripts/away.ts";
import { scriptsAt } from "../../scripts/find.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { noticeTimeJump } from "../../state/host.ts";
import { installation } from "../../state/installation.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { withFileLock } from "../../system/files/file-lock.ts";
import { runtimeFolder } from "../../system/files/folders.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { installForwarder, lastingLauncher } from "../../system/launcher/lasting.ts";
import { packageVersion } from "../../system/package.ts";
import { journalCommand } from "../../system/systemd/journal.ts";
import { lingerFix, managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { readUnitFiles } from "../../system/systemd/unit-files.ts";
import { duration, MINUTE } from "../../system/time.ts";
import { compare, ownedUnits } from "../installed/compare.ts";
import { findUnitFolder } from "../installed/files.ts";
import { type LiveUnits, readLive } from "../installed/live.ts";
import { dropInsOf } from "../installed/status.ts";
import { unitEnvironment } from "../plan/environment.ts";
import { unrunnableMonitors } from "../plan/units.ts";
import { forgetStreak } from "../running/streak.ts";
import { stopTransients } from "../running/transient.ts";
import { applyChanges, revertChanges } from "./apply.ts";
import { type Change, type ChangeSummary, needing, stepsFor, summarise } from "./changes.ts";
import { type Failure, verifyChanges } from "./verify.ts";

export interface Outcome {
  folder: string;
  /** The bot's units afterwards. */
  units: string[];
  changes: ChangeSummary[];
  /** Units that are installed but did not start. */
  failures: Failure[];
  warnings: string[];
}

const PATIENCE = 3 * MINUTE;

/** Brings the bot's units to what its settings call for. A read-only bot gets the changes, and none is made. */
export function install(bot: Bot): Promise<Outcome> {
  return withUnitFolder(bot, async (folder, reachable) => {
    const away = awayFromHome(bot);
    if (away) throw new Fault("refused", `Nothing was installed: ${away.detail}. Return with: ${away.fix}`);
    const environment = unitEnvironment(process.env, process.execPath);
    const { entries, problems } = compare(bot, folder, environment);
    const refusals = new Set([...problems, ...entries.flatMap((entry) => entry.conflict ?? [])]);
    if (refusals.size > 0) throw new Fault("refused", ["Nothing was installed.", ...refusals].join("\n  "));

    const previous = installation.read(bot);
    const all = entries.map((entry) => entry.name);
    const before = readLive(reachable ? all : []);
    const changes = entries
      .map((entry) => {
        const unapplied = previous?.unapplied?.includes(entry.name) ?? false;
        return { ...entry, steps: stepsFor(entry, reachable ? before(entry.name) : undefined, unapplied) };
      })
      .filter((change) => change.steps.length > 0);
    const units = entries.filter((entry) => entry.wanted).map((entry) => entry.name);
    const warnings = [...hostWarnings(bot, reachable), ...dropInWarnings(folder, units, before)];
    const outcome = { folder, units, changes: changes.map(summarise), failures: [], warnings };
    if (bot.readOnly) return outcome;

    installForwarder();
    // The intent is recorded first, so that the next install finishes what a killed one began.
    const program = { launcher: lastingLauncher(), version: packageVersion() };
    const record = { at: previous?.at ?? bot.now(), environment, ...program, folder, units };
    if (changes.length > 0) installation.write(bot, { ...record, units: all, unapplied: changes.map((c) => c.name) });
    const failures = await applyOrRevert(folder, changes, before, () => installation.write(bot, previous));
    installation.write(bot, record);
    for (const { name } of needing(changes, "remove")) forgetStreak(bot, name);
    // The next boot is noticed only against a reading from this one.
    noticeTimeJump(bot);
    if (changes.length > 0) requestRun(bot, "watchdog", "nudge");
    return { ...outcome, failures };
  });
}

/** Stops and removes what this checkout installed. It reads no settings. */
export function uninstall(repo: Repo): Promise<Outcome> {
  return withUnitFolder(repo, (folder, reachable) => {
    const changes = ownedUnits(repo, readUnitFiles(folder)).map((entry): Change => ({ ...entry, steps: ["remove"] }));
    const names = changes.map((change) => change.name);
    const before = readLive(reachable ? names : []);
    if (!repo.readOnly) {
      applyChanges(folder, changes, before);
      if (installation.read(repo)) installation.write(repo, null);
      // Last, because with the record gone no run that is still in flight can leave another behind.
      stopTransients([repo.root, ...changes.flatMap(({ file }) => file?.marker?.root ?? [])]);
      for (const name of names) forgetStreak(repo, name);
    }
    const kept = names.flatMap((name) => dropInsOf(folder, name, before(name)));
    const warnings = kept.map((path) => `The drop-in ${path} is yours, and was left in place.`);
    return { folder, units: [], changes: changes.map(summarise), failures: [], warnings };
  });
}

/** The lock is the user's and not the checkout's, because two checkouts may want one name. */
async function withUnitFolder(repo: Repo, job: (folder: string, reachable: boolean) => Outcome | Promise<Outcome>) {
  if (repo.readOnly) {
    const { folder, reachable } = findUnitFolder(installation.read(repo)?.folder);
    return job(folder, reachable);
  }
  const folder = managerUnitFolder();
  const outcome = await withFileLock(join(runtimeFolder(), "opsbot-infra.lock"), () => job(folder, true), PATIENCE);
  if (outcome) return outcome;
  throw new Fault("refused", `Another install or uninstall is still running after ${duration(PATIENCE)}. Try again.`);
}

/** A monitor that is broken in itself reverts nothing: it must not cost the bot its watchdog. */
async function applyOrRevert(folder: string, changes: Change[], before: LiveUnits, onReverted: () => void) {
  try {
    applyChanges(folder, changes, before);
    const failures = await verifyChanges(changes, before);
    const broken = failures.find((failure) => failure.regression);
    if (!broken) return failures;
    const { name, reason } = broken;
    throw new Error(`${name} worked before, and now ${reason} (see: ${journalCommand(name)}).`);
  } catch (error) {
    const errors = revertChanges(folder, changes, before);
    if (errors.length === 0) onReverted();
    const state =
      errors.length === 0 ? "The units are back as they were." : `Going back failed too: ${errors.join(" ")}`;
    throw new Fault("refused", `Install failed: ${messageOf(error)}\n${state} Correct the cause and install again.`);
  }
}

function hostWarnings(bot: Bot, reachable: boolean): string[] {
  const fix = lingerFix();
  return [
    ...unrunnableMonitors(bot).map(({ file, why }) => `${file} cannot run: ${why}.`),
    !reachable && "systemd cannot be reached, so only the files were compared.",
    reachable && fix && `Linger is off, so the units stop when you log out and do not start at boot. Run: ${fix}`,
    scriptsAt(bot.root, "escalate").length === 0 &&
      `opsbot.d/escalate.d/ has no script, so nobody can be told of trouble. Run: ${commandLine(bot, "channel add slack")} (or discord, telegram, ntfy, webhook)`,
  ].filter((warning) => typeof warning === "string");
}

function dropInWarnings(folder: string, units: readonly string[], live: LiveUnits): string[] {
  return units.flatMap((name) =>
    dropInsOf(folder, name, live(name)).map((path) => `${name} stays overridden until you remove ${path}.`),
  );
}
