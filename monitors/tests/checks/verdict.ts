import { relative, resolve } from "node:path";
import { messageOf, oneLine, printable } from "../../../src/monitor-api.ts";
import type { Failure, Run } from "../results.ts";
import type { Check } from "./check.ts";
import { READERS } from "./readers/index.ts";
import type { Case, Reading, RunOutput } from "./readers/reading.ts";
import { readPlain } from "./readers/text.ts";
import { cutMiddle, reportOf } from "./report.ts";

const MAX_MESSAGE = 2000;

/** Green needs exit 0 and, from a runner that writes one, a report with no failures. */
export function judgeRun(check: Check, remains: RunOutput, log: string): Run {
  const { cases: given, counts, partial, output = remains.output, doubt } = read(check, remains);
  const cases = withUniqueNames(given);
  const named = (status: Case["status"]) => cases.filter((each) => each.status === status).map(({ name }) => name);
  const failures = cases
    .filter(({ status }) => status === "failed" || status === "broken")
    .map((each) => failureOf(each, check));
  const byPattern = check.failed ? readPlain({ ...remains, output }, check).counts?.failed : 0;
  const failed = Math.max(failures.length, counts?.failed ?? 0, byPattern ?? 0, remains.code === 0 ? 0 : 1);
  const unwritten = check.argv.some((word) => word.includes("{report}")) && remains.reports.length === 0;
  if (failed === 0 && (doubt ?? unwritten)) {
    return { outcome: "unrun", reason: `it exited with 0, but ${doubt ?? "wrote no report"}. See ${log}` };
  }

  const passed = counts?.passed ?? named("passed").length;
  const ranAll = !counts && !partial && named("broken").length === 0 && (failed === 0 || cases.length > 0);
  const isSilent = failed > 0 && cases.length === 0 && !counts && check.format !== "lint";
  return {
    outcome: failed === 0 ? "green" : "red",
    passed,
    failed,
    failures,
    ...(ranAll && { others: { passed: named("passed"), skipped: named("skipped") } }),
    ...(counts && passed > 0 && { tried: passed + failed }),
    ...(isSilent && { unstarted: `it failed before any test: ${oneLine(cutMiddle(output.trim(), 600), 600)}` }),
    ...(check.format === "lint" && { findings: true }),
    report: reportOf({ passed, failed, failures, code: remains.code, output, log }),
    log,
  };
}

/** `doubt` says why there are no results. */
function read(check: Check, remains: RunOutput): Reading & { doubt?: string } {
  try {
    return READERS[check.format](remains, check);
  } catch (error) {
    return { cases: [], doubt: `its report cannot be read (${oneLine(messageOf(error), 100)})` };
  }
}

/** Two tests may have one title. */
function withUniqueNames(cases: Case[]): Case[] {
  const seen = new Map<string, number>();
  return cases.map((each) => {
    const name = oneLine(each.name, 1000);
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    return { ...each, name: nth === 1 ? name : `${name} (${nth})` };
  });
}

function failureOf({ name, message = "", file, line }: Case, { root, folder }: Check): Failure {
  const ownFrames = printable(message).replace(/\n\s+at .*(node_modules\/|node:|<anonymous>\)$).*/gm, "");
  const path = file && relative(root, resolve(folder, file));
  return {
    name,
    message: cutMiddle(ownFrames.trim(), MAX_MESSAGE),
    ...(path && { file: path }),
    ...(path && line ? { line } : {}),
  };
}
