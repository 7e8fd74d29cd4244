import type { Check } from "../check.ts";
import { readKnown, readSteps } from "./known.ts";
import { printedCounts } from "./printed.ts";
import type { Case, Reading, RunOutput } from "./reading.ts";

export const DEFAULT_SUMMARY = /\b\d+ (passed|failed|passing|failing)\b/;
const USUAL_FAILED = /\b(\d+) (?:failed|failing)\b|^[#ℹ] fail (\d+)/;
const USUAL_PASSED = /\b(\d+) (?:passed|passing)\b|^[#ℹ] pass (\d+)/;

/** Any command's output, by the user's patterns or else by the usual wording of a summary. */
export function readPlain({ output, code }: RunOutput, { summary, failed, watches, folder }: Check): Reading {
  const lines = output.split("\n");
  const summaries = summary ? lines.filter((line) => summary.test(line)) : [];
  const lastCount = (pattern: RegExp) => {
    const match = pattern.exec([...lines, ...summaries].findLast((line) => pattern.test(line)) ?? "");
    return Number(match?.[1] ?? match?.[2] ?? 0);
  };
  const usual = { passed: lastCount(USUAL_PASSED), failed: lastCount(USUAL_FAILED) };
  const counts = (!summary && printedCounts(output)) || usual;
  const { passed } = counts;
  const isRed = code !== 0 || (Boolean(watches) && counts.failed > 0);
  if (!failed) return readSteps(output, folder) ?? readKnown(output, counts, isRed, folder);

  // A pattern for the summary line may or may not allow for its indent.
  const trimmed = summaries.map((line) => line.trim());
  const judged = [summaries, trimmed].find((each) => each.some((line) => failed.test(line))) ?? lines;
  const cases: Case[] = [];
  let total = 0;
  for (const match of judged.map((line) => failed.exec(line))) {
    if (!match) continue;
    const captured = match.slice(1).find(Boolean) ?? /^\d+\b/.exec(match[0].trim())?.[0] ?? "1";
    const isCount = /^\d+$/.test(captured);
    total += isCount ? Number(captured) : 1;
    if (!isCount) cases.push({ name: captured.trim(), status: "failed", message: match.input });
  }
  return { cases, counts: { passed, failed: total } };
}

/** A checker's warnings count as failures. A name has no line number, which any edit above would change. */
export function readLint({ output }: RunOutput): Reading {
  const findings = output.matchAll(/^\s*([^\s:][^:\n]*):(\d+)(?::\d+)?:? +((?:warning|error)\b.*)/gim);
  const cases = [...findings].map(
    ([, file, line, message]): Case => ({
      name: `${file}: ${message}`,
      status: "failed",
      message,
      file,
      line: Number(line),
    }),
  );
  const total = (noun: string) =>
    Number([...output.matchAll(new RegExp(`\\b(\\d+) ${noun}s?\\b`, "g"))].at(-1)?.[1] ?? 0);
  const headed = output.match(/^\s*(warning|error)[:[]/gim)?.length ?? 0;
  const failed = Math.max(total("warning") + total("error"), headed, cases.length);
  return failed > cases.length ? { cases, counts: { passed: 0, failed } } : { cases };
}
