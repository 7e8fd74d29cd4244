import { linesBackwards } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { count, oneLine } from "../../system/text.ts";
import { parseTime, TIME_EXAMPLE } from "../../system/time.ts";
import { LEDGER, ledgerPath } from "../files.ts";

const RECENT_LINES = 200;

/** For each log whose recent lines include some that its readers pass over, why. A line torn by a crash is no fault. */
export function logFaults(repo: Repo): string[] {
  return [LEDGER.cycleLog, LEDGER.outages].flatMap((name) => {
    const causes = [...linesBackwards(ledgerPath(repo, name), RECENT_LINES)].flatMap((line) => lineFault(line) ?? []);
    if (causes.length === 0) return [];
    return `${name} has ${count(causes.length, "line")} that cannot count; in the last, ${causes[0]}`;
  });
}

function lineFault(line: string): string | undefined {
  const record = parseJson(line);
  if (record === undefined && line.startsWith("{") && !/\},?$/.test(line)) return undefined;
  if (typeof record !== "object" || record === null || Array.isArray(record)) {
    return `${oneLine(line, 60)} is not a whole JSON object on one line`;
  }
  const { outcome, at, started, ended } = record as Record<string, unknown>;
  const times = outcome === "outage" || outcome === "outage-end" ? { started, ended: ended ?? started } : { at };
  const bad = Object.entries(times).find(([, time]) => typeof time !== "string" || parseTime(time) === undefined);
  return (
    bad &&
    `"${bad[0]}" is ${oneLine(JSON.stringify(bad[1]) ?? "missing", 40)}, not a time with a zone such as ${TIME_EXAMPLE}`
  );
}
