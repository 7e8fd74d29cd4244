import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { hookStatus } from "../../agent/hook-files/status.ts";
import { CLIENTS } from "../../clients/index.ts";
import { infraStatus, type UnitStatus } from "../../infra/installed/status.ts";
import { missingForRestart } from "../../infra/variables.ts";
import { CLIENT_NAMES } from "../../settings/names.ts";
import { clientIn } from "../../settings/schema.ts";
import { type Bot, secretsLeftBehind, settingsCopyPath } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { Fault } from "../../system/fault.ts";
import { readText } from "../../system/files/files.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { forwarderPath } from "../../system/launcher/lasting.ts";
import { isVersioned } from "../../system/launcher/versioned-paths.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { journalCommand } from "../../system/systemd/journal.ts";
import { lingerFix, managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { count } from "../../system/text.ts";
import { type Answer, editLine, no, yes } from "../../system/verdict.ts";

export function managerAnswer(): Answer {
  try {
    return yes(`systemd answers, and reads units from ${managerUnitFolder()}`);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const [, cause = error.message, fix] = /^(.*)\. (.*)$/s.exec(error.message) ?? [];
    return no(cause, fix);
  }
}

export function lingerAnswer(): Answer {
  const fix = lingerFix();
  return fix ? no("the units stop when you log out, and do not start at boot", fix) : yes("the units start at boot");
}

export function unitsAnswers(bot: Bot): Answer[] {
  const { ok, units, problems } = infraStatus(bot);
  const install = commandLine(bot, "infra install");
  if (ok) return [yes(`all ${count(units.length, "unit")} are current`)];
  const drifted = units.every(({ state }) => state === "missing")
    ? [no("they are not installed", install)]
    : units
        .filter(({ state }) => state !== "current")
        .map((unit) => no(`${unit.name} is ${unit.state}: ${unit.reason}`, unitFix(unit, install)));
  return [...problems.map((problem) => no(problem, `Correct that, then run: ${install}`)), ...drifted];
}

/** The hooks may be the project's or the user's. Where the settings name no client, any will do. */
export function hooksAnswers(bot: Bot): Answer[] {
  const named = clientIn(bot.settings);
  const found = (named ? [named] : CLIENT_NAMES).flatMap((client) =>
    (["project", "global"] as const).map((scope) => ({
      client,
      scope,
      ...hookStatus({ client, scope, root: bot.root }, bot.settings),
    })),
  );
  const installed = found.filter(({ entries }) => entries.some(({ state }) => state !== "missing"));
  const best = installed.find(({ ok }) => ok) ?? installed[0] ?? found[0];
  if (!best) return [];
  const { client, scope, file, entries, problems, skill } = best;
  const install = commandLine(bot, `hook install --client ${client} --scope ${scope}`);
  const behind = entries.filter(({ state }) => state !== "current").length;
  const faults = [
    ...problems.map((problem) => no(problem, editLine(file))),
    ...(behind > 0 ? [no(`${behind} of ${entries.length} hooks in ${file} are missing or stale`, install)] : []),
  ];
  if (faults.length > 0) return faults;
  if (skill.state === "missing" || skill.state === "stale") return [no(`the loop's skill is ${skill.state}`, install)];
  return [yes(`${CLIENTS[client].title} has its hooks and the skill, in ${dirname(file)}`)];
}

function unitFix({ name, state }: UnitStatus, install: string): string {
  if (state === "failed") return `See why, and mend it: ${journalCommand(name)}; then run: ${install}`;
  if (state !== "overridden") return install;
  const dropIns = shellQuote(`${managerUnitFolder()}/${name}.d`);
  return `mv ${dropIns} ${dropIns}.off && systemctl --user daemon-reload`;
}

/** What an upgrade, a move or a rename has broken or will break, though all may seem well while the agent runs. */
export function pathsAnswers(bot: Bot): Answer[] {
  const upgrade = commandLine(bot, "upgrade");
  const record = installation.read(bot);
  const missing = record ? missingForRestart(bot).join(" and ") : "";
  const secrets = secretsLeftBehind(readText(settingsCopyPath(bot)), bot.settings.name);
  const forwarder = forwarderPath();
  return [
    missing &&
      no(
        `a restart would fail, as the bot's PATH does not lead to ${missing}`,
        `In a shell that does, run: ${upgrade}`,
      ),
    record?.launcher &&
      isVersioned(record.launcher) &&
      no(`the units run ${record.launcher}, which will go with its version`, upgrade),
    record?.launcher === forwarder &&
      !existsSync(forwarder) &&
      no(`${forwarder} is gone, and the units and hooks run it`, upgrade),
    secrets && no(`the bot was renamed, and its secrets are still in ${secrets}`, upgrade),
  ].flatMap((answer) => answer || []);
}
