import { statSync } from "node:fs";
import { join } from "node:path";
import { FRAME, WHOLE_READ } from "../../agent/reground/budget.ts";
import type { Reply } from "../../command.ts";
import { entriesAt, POINTS, type Point } from "../../scripts/find.ts";
import { MAX_SETTINGS, parseSettings, TOO_LARGE } from "../../settings/parse.ts";
import { SETTINGS_FILE, type Settings } from "../../settings/schema.ts";
import { settingsWarnings } from "../../settings/warnings.ts";
import { committedSettings } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { ifPresent, readText } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import type { Repo } from "../../system/git/repo.ts";
import { count, oneLine, suggestion } from "../../system/text.ts";
import { columns } from "../style.ts";

export async function validate(repo: Repo, atHead: boolean): Promise<Reply> {
  const parsed = await parseSettings(atHead ? committedSettings(repo) : workingSettings(repo));
  const { faults, warnings } = parsed.settings
    ? judge(repo, parsed.settings, atHead)
    : { faults: parsed.faults, warnings: [] };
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
    const [, size] = /^\d+ blob \w+ +(\d+)/.exec(git(repo.root, ["ls-tree", "-l", "HEAD", "--", path]).stdout) ?? [];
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
