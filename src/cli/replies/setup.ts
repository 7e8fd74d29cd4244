import { statSync } from "node:fs";
import { join } from "node:path";
import { entriesAt, POINTS, type Point } from "../../lifecycle/scripts.ts";
import { MAX_SETTINGS, parseSettings, TOO_LARGE } from "../../settings/parse.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { settingsWarnings } from "../../settings/warnings.ts";
import { committedSettings } from "../../state/bot.ts";
import { Fault } from "../../system/fault.ts";
import { ifPresent, readText } from "../../system/files.ts";
import type { Repo } from "../../system/repo.ts";
import { count, oneLine, suggestion } from "../../system/text.ts";
import type { Reply } from "../command.ts";
import { columns } from "../style.ts";

export async function validate(repo: Repo, atHead: boolean): Promise<Reply> {
  const { settings, faults = [] } = await parseSettings(atHead ? committedSettings(repo) : workingSettings(repo));
  const warnings = settings ? settingsWarnings(settings) : [];
  const file = `${SETTINGS_FILE}${atHead ? " at HEAD" : ""}`;
  const valid = faults.length === 0;
  const lines = [
    valid ? `${file} is valid` : `${file} is invalid: ${count(faults.length, "fault")}`,
    ...faults.map((fault) => `  ${fault}`),
    ...warnings.map((warning) => `  warning: ${warning}`),
  ];
  return { text: lines.join("\n"), json: { valid, faults, warnings }, exit: valid ? "done" : "refused" };
}

export function listHooks(repo: Repo, only: string | undefined): Reply {
  const all = Object.keys(POINTS) as Point[];
  const points = all.filter((point) => only === undefined || [point, POINTS[point]].some((name) => name === only));
  if (only !== undefined && points.length === 0) {
    throw new Fault(
      "unusable",
      `Unknown point "${oneLine(only)}".${suggestion(only, all)} The points are ${all.join(", ")}.`,
    );
  }
  const listed = points.map((point) => ({ point, entries: entriesAt(repo.root, point) }));
  const lines = listed.flatMap(({ point, entries }) => {
    const rows = entries.map(({ name, source, skipped }) => [
      oneLine(name),
      [skipped && `skipped: ${skipped}`, source && `from ${oneLine(source, 4096)}`].filter(Boolean).join(" · "),
    ]);
    return [`${point} (opsbot.d/${POINTS[point]}/)`, ...columns(rows.length > 0 ? rows : [["none"]], "  ")];
  });
  return { text: lines.join("\n"), json: listed.flatMap(({ entries }) => entries) };
}

function workingSettings(repo: Repo): string {
  const path = join(repo.root, SETTINGS_FILE);
  if ((ifPresent(() => statSync(path).size) ?? 0) > MAX_SETTINGS) throw new Fault("refused", `${path}: ${TOO_LARGE}`);
  const text = readText(path);
  if (text === undefined) throw new Fault("unusable", `${path} does not exist. Write it, then validate again.`);
  return text;
}
