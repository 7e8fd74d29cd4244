import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { isSameFolder, readUnitFiles, type UnitFile } from "../../system/systemd/unit-files.ts";
import { renderUnit } from "../plan/render.ts";
import type { Unit } from "../plan/unit.ts";
import { planUnits } from "../plan/units.ts";
import { isAbandoned, pointsAt } from "./files.ts";

/** One unit as it should be, beside what is installed under its name. */
export interface Entry {
  name: string;
  /** Absent for a leftover. */
  wanted?: { unit: Unit; text: string };
  file?: UnitFile;
  /** Why the file is not this bot's to replace. */
  conflict?: string;
}

export interface Comparison {
  folder: string;
  entries: Entry[];
  /** Monitors that cannot become units. */
  problems: string[];
}

/** Sets the plan beside the files in `folder`. It does not ask systemd. */
export function compare(
  bot: Bot,
  folder: string,
  environment: Record<string, string>,
  program = lastingLauncher(),
): Comparison {
  const { units, problems } = planUnits(bot);
  const files = readUnitFiles(folder);
  const owner = { bot: bot.settings.name, root: bot.root, launcher: program };
  const planned = units.map((unit): Entry => {
    const file = files.get(unit.name);
    const wanted = { unit, text: renderUnit(unit, owner, environment) };
    return { name: unit.name, wanted, file, conflict: file && conflictOver(file, files, bot, folder) };
  });
  const names = new Set(units.map((unit) => unit.name));
  const leftovers = ownedUnits(bot, files, bot.settings.name).filter((entry) => !names.has(entry.name));
  return { folder, entries: [...planned, ...leftovers], problems };
}

/** What this checkout installed, under any name or from an earlier place. It needs no settings. */
export function ownedUnits(repo: Repo, files: Map<string, UnitFile>, botName?: string): Entry[] {
  const recorded = installation.read(repo)?.units ?? [];
  const owned = [...files.values()].filter(({ name, marker }) => {
    if (!marker) return false;
    if (isSameFolder(marker.root, repo.root)) return true;
    return (marker.bot === botName || recorded.includes(name)) && isAbandoned(marker);
  });
  const deleted = recorded.filter((name) => !files.has(name));
  return [...owned.map((file) => ({ name: file.name, file })), ...deleted.map((name) => ({ name }))];
}

export function differs(entry: Entry): boolean {
  return entry.wanted?.text !== entry.file?.text;
}

function conflictOver(file: UnitFile, files: Map<string, UnitFile>, bot: Bot, folder: string): string | undefined {
  const { name, marker, text } = file;
  if (marker) {
    if (isSameFolder(marker.root, bot.root) || isAbandoned(marker)) return undefined;
    const fix = commandLine(marker, "infra uninstall");
    return `The units of "${marker.bot}" belong to the checkout ${marker.root}. Change "name" in opsbot.json, or run: ${fix}`;
  }
  if (text === "") return `${name} is masked. Run: systemctl --user unmask ${name}`;
  // A timer names no checkout, so it goes with its service.
  const service = files.get(name.replace(/\.\w+$/, ".service"));
  if (service?.marker ? !conflictOver(service, files, bot, folder) : pointsAt(service?.text ?? "", bot.root)) {
    return undefined;
  }
  return `${folder}/${name} was not written for this checkout. Remove it, or change "name" in opsbot.json.`;
}
