import { statSync } from "node:fs";
import { join } from "node:path";
import { FRAME, WHOLE_READ } from "../agent/reground/budget.ts";
import { MAX_SETTINGS, parseSettings, TOO_LARGE } from "../settings/parse.ts";
import { SETTINGS_FILE, type Settings } from "../settings/schema.ts";
import { settingsWarnings } from "../settings/warnings.ts";
import { committedSettings } from "../state/bot/home.ts";
import { Fault } from "../system/fault.ts";
import { ifPresent, readText } from "../system/files/files.ts";
import { git } from "../system/git/git.ts";
import { committedRef } from "../system/git/home.ts";
import type { Repo } from "../system/git/repo.ts";
import { oneLine } from "../system/text.ts";

/** Every fault and warning in the settings, as they are committed or in the working tree. */
export async function validateSettings(repo: Repo, atHead: boolean): Promise<{ faults: string[]; warnings: string[] }> {
  const text = atHead ? committedSettings(repo).text : workingSettings(repo);
  const { settings, faults } = await parseSettings(text, repo.monitorSchemas);
  return settings ? judge(repo, settings, atHead) : { faults, warnings: [] };
}

function judge(repo: Repo, settings: Settings, atHead: boolean): { faults: string[]; warnings: string[] } {
  const { rule_card: path, cold_start } = settings;
  const card = path ? cardSize(repo, path, atHead) : 0;
  const room = WHOLE_READ - FRAME;
  const tooLarge =
    `cold_start.budget_bytes: ${cold_start.budget_bytes} and a rule_card of ${card ?? 0} bytes are over the ${room} ` +
    "that an agent can read at once; shorten the card or lower the budget";
  const missing = `rule_card: there is no file ${oneLine(path ?? "")}, so the reground pack will have no rules`;
  return {
    faults: (card ?? 0) + cold_start.budget_bytes > room ? [tooLarge] : [],
    warnings: [...settingsWarnings(settings), ...(card === undefined ? [missing] : [])],
  };
}

function cardSize(repo: Repo, path: string, atHead: boolean): number | undefined {
  try {
    const working = atHead ? undefined : ifPresent(() => statSync(join(repo.root, path)));
    if (working?.isFile()) return working.size;
    const [, size] =
      /^\d+ blob \w+ +(\d+)/.exec(git(repo.root, ["ls-tree", "-l", committedRef(repo), "--", path]).stdout) ?? [];
    return size === undefined ? undefined : Number(size);
  } catch {
    return undefined;
  }
}

function workingSettings(repo: Repo): string {
  const path = join(repo.root, SETTINGS_FILE);
  if ((ifPresent(() => statSync(path).size) ?? 0) > MAX_SETTINGS) throw new Fault("refused", `${path}: ${TOO_LARGE}`);
  const text = readText(path);
  if (text === undefined) throw new Fault("unusable", `${path} does not exist. Write it, then validate again.`);
  return text;
}
