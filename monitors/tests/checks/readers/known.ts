// Names the tests in the output of a script, whichever known runner it has started.
import { STEP_END } from "../test-script.ts";
import { printedCounts, printedFailures } from "./printed.ts";
import type { Case, Reading } from "./reading.ts";
import { tapCases } from "./tap.ts";

type Counts = NonNullable<Reading["counts"]>;

/** A passing test may print anything, so what is read here never overrules exit 0. */
export function readKnown(output: string, counts: Counts, isRed: boolean, folder: string): Reading {
  const tap = tapCases(output, folder).filter(({ status }) => isRed || status === "passed" || status === "skipped");
  const printed = isRed ? printedFailures(output) : [];
  const cases = [...tap, ...printed];
  const { passed, failed } = countsOf(tap);
  const hasPlan = /^1\.\.\d+$/m.test(output) && !/^ *Bail out!/m.test(output);
  // Some runners count a test that they skip as passed.
  const namesAll = hasPlan && printed.length === 0 && tap.length >= counts.passed + counts.failed;
  if (namesAll && isRed === failed > 0) return { cases };
  return { cases, counts: { passed: Math.max(passed, counts.passed), failed: isRed ? counts.failed : 0 } };
}

/** Each step must account for its own exit. One that tells of no test counts as a test itself. */
export function readSteps(output: string, folder: string): Reading | undefined {
  const parts = output.split(STEP_END);
  const steps: Reading[] = [];
  for (let at = 0; at + 2 < parts.length; at += 3) {
    const [said = "", code, name = ""] = parts.slice(at, at + 3);
    const step = readKnown(said, printedCounts(said) ?? { passed: 0, failed: 0 }, code !== "0", folder);
    const { passed, failed } = totalOf(step);
    const itself: Case = { name, status: code === "0" ? "passed" : "failed", message: said };
    if (passed + failed === 0) steps.push({ cases: [itself] });
    else steps.push(code !== "0" && failed === 0 ? { ...step, cases: [...step.cases, itself] } : step);
  }
  if (steps.length === 0) return undefined;
  const sum = (key: keyof Counts) => steps.reduce((total, step) => total + totalOf(step)[key], 0);
  const counts = steps.some((step) => step.counts) ? { passed: sum("passed"), failed: sum("failed") } : undefined;
  return { cases: steps.flatMap(({ cases }) => cases), counts };
}

function totalOf({ cases, counts }: Reading): Counts {
  const named = countsOf(cases);
  return { passed: Math.max(named.passed, counts?.passed ?? 0), failed: Math.max(named.failed, counts?.failed ?? 0) };
}

function countsOf(cases: Case[]): Counts {
  const amount = (...wanted: Case["status"][]) => cases.filter(({ status }) => wanted.includes(status)).length;
  return { passed: amount("passed"), failed: amount("failed", "broken") };
}
