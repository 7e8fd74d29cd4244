import { existsSync } from "node:fs";
import { join } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { refuseLaterLogBranch } from "../../settings/later-version.ts";
import { Fault } from "../../system/fault.ts";
import { listFolder, readStart, readText, removeFile, replaceFile, statIfPresent } from "../../system/files/files.ts";
import { isDiskFault } from "../../system/files/memory-fallback.ts";
import type { Repo } from "../../system/git/repo.ts";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { installation } from "../installation.ts";
import { FORMAT, IRREPLACEABLE, markWritten, withState } from "./state-file.ts";

/** The step from each format to the next. A kill can come at any point, so a step must be safe to run again. */
const STEPS: Record<number, (repo: Repo) => void> = {
  1(repo) {
    for (const name of IRREPLACEABLE) if (existsSync(join(repo.stateDir, name))) markWritten(repo, name);
    for (const cache of ["head.note", "settings.blob", "clean-units.json"]) removeFile(join(repo.stateDir, cache));
  },
};

/** Brings what a bot has stored up to this version's format. What it cannot be sure to read whole, it refuses. */
export async function migrate(repo: Repo): Promise<void> {
  const path = formatPath(repo);
  const format = formatOf(repo);
  if (format > FORMAT) {
    throw new Fault("unusable", `${repo.stateDir} has format ${format}, from a newer opsbot-core. Upgrade this one.`);
  }
  if (format === FORMAT) return;
  if (!existsSync(path)) refuseLaterLogBranch(repo);
  await migrateLogs(repo);
  if (repo.readOnly || !existsSync(path) || unitsRunAnotherCopy(repo)) return;
  try {
    await withState(repo, () => {
      for (let from = formatOf(repo); from < FORMAT; from++) {
        STEPS[from]?.(repo);
        replaceFile(path, `${from + 1}\n`);
      }
    });
  } catch (error) {
    // A full disk must not stop the watchdog from saying so. Every earlier format can still be read as it is.
    if (!isDiskFault(error)) throw error;
  }
}

/** The part that a fresh clone needs too, which has logs and no state yet. Every version can read its result. */
export async function migrateLogs(repo: Repo): Promise<void> {
  try {
    if (!repo.readOnly && formatOf(repo) < 2) await convertLogsToUtf8(repo);
  } catch (error) {
    if (!isDiskFault(error)) throw error;
  }
}

const formatPath = (repo: Repo) => join(repo.stateDir, "format");
const formatOf = (repo: Repo) => Number(readText(formatPath(repo))) || 1;

/** That copy may be older, and would refuse the new format. The migration waits until `upgrade` has replaced it. */
function unitsRunAnotherCopy(repo: Repo): boolean {
  const installed = installation.read(repo)?.launcher;
  return installed !== undefined && installed !== lastingLauncher();
}

/** Format 1 allowed logs in UTF-16. They are appended to and read from the end, which only works in UTF-8. */
async function convertLogsToUtf8(repo: Repo): Promise<void> {
  const logs = join(repo.root, "logs");
  const archives = listFolder(join(logs, "archive")).filter((name) => /^cycle-\d+\.jsonl$/.test(name));
  for (const name of ["cycle.jsonl", "outages.jsonl", "intake/seen", ...archives.map((each) => `archive/${each}`)]) {
    const path = join(logs, name);
    if (isUtf16(path)) await withState(repo, () => isUtf16(path) && replaceFile(path, readText(path) ?? ""));
  }
}

function isUtf16(path: string): boolean {
  return statIfPresent(path)?.isFile() === true && getBOMEncoding(readStart(path, 2)) !== null;
}
