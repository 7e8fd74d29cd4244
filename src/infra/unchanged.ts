import { readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { UnitFinding } from "../liveness/watchdog/survey.ts";
import { missingForRestart } from "../runtime/environment.ts";
import { pointFolder } from "../scripts/find.ts";
import type { Bot } from "../state/bot/open.ts";
import { installation } from "../state/installation.ts";
import { stateFile } from "../state/store/state-file.ts";
import { listFolder } from "../system/files/files.ts";
import { runtimeFolder } from "../system/files/folders.ts";
import { systemctl } from "../system/systemd/systemctl.ts";
import { linesOf } from "../system/text.ts";
import { HOUR } from "../system/time.ts";
import { readStreak } from "./running/streak.ts";

/** The signs as they were just before the last survey that found nothing wrong. */
const lastClean = stateFile("clean-units.json", z.nullable(z.object({ at: z.number(), signs: z.string() })), null, {
  spare: true,
});

/** For what leaves no sign, such as an edit to a unit that systemd reads from elsewhere. */
const TRUSTED = HOUR;

/** A survey, unless the last found nothing wrong and nothing has been touched since. That costs far less to tell. */
export async function surveyIfChanged(bot: Bot): Promise<UnitFinding[] | undefined> {
  const signs = signsOf(bot);
  const clean = lastClean.read(bot);
  if (clean && clean.signs === signs && Math.abs(bot.now() - clean.at) < TRUSTED) return [];
  const troubles = (await import("../liveness/watchdog/survey.ts")).surveyUnits(bot);
  if (signs && troubles?.length === 0) lastClean.write(bot, { at: bot.now(), signs });
  else if (clean) lastClean.write(bot, null);
  return troubles;
}

/** What a survey's answer rests on. Undefined when any of it cannot be read, as when a watcher is down. */
function signsOf(bot: Bot): string | undefined {
  const record = installation.read(bot);
  if (!record?.folder || !record.units) return undefined;
  const { folder, units } = record;
  const named = (kind: string) => (unit: string) => unit.startsWith(`opsbot-${bot.settings.name}-${kind}-`);
  const manager = join(runtimeFolder(), "systemd");
  try {
    const paths = [
      // A new build may write other units.
      import.meta.dirname,
      ...withEntries(folder),
      ...withEntries(pointFolder(bot.root, "monitor")),
    ];
    return JSON.stringify([
      bot.settings,
      record,
      missingForRestart(bot),
      paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs),
      units.filter(named("probe")).map((unit) => readStreak(bot, unit)),
      // The manager keeps this link for the journal while a service runs, with a new id for each start.
      units.filter(named("monitor")).map((unit) => readlinkSync(join(manager, "units", `invocation:${unit}`))),
      workingTriggers(units.filter((unit) => !unit.endsWith(".service"))),
    ]);
  } catch {
    return undefined;
  }
}

/** Those of the timers and path units that will start their service, each with its load state. */
function workingTriggers(triggers: string[]): string[] {
  const listed = systemctl(["list-units", "--plain", "--no-legend", "--state=waiting,running", "--", ...triggers]);
  if (!listed.ok) throw new Error(listed.error);
  return linesOf(listed.stdout).map((line) => line.split(/\s+/, 2).join(" "));
}

function withEntries(folder: string): string[] {
  return [folder, ...listFolder(folder).map((name) => join(folder, name))];
}
