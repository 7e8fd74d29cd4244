import type { Failure } from "../../results.ts";

/** What a run left behind. */
export interface Remains {
  /** The exit code, or the signal that ended it. */
  code: number | string;
  output: string;
  reports: string[];
}

/** A test, or for `broken` a file or package that did not compile or load. Its file is as the runner gave it. */
export interface Case extends Omit<Failure, "message"> {
  status: "passed" | "skipped" | "failed" | "broken";
  message?: string;
}

export interface Reading {
  cases: Case[];
  /** From a runner that counts tests without naming them all. */
  counts?: { passed: number; failed: number };
  /** The run stopped before it had tried every test. */
  partial?: boolean;
  /** The output for a reader, where the runner's own is for machines. */
  output?: string;
}

/** The first line of a file that a stack trace names. */
export function lineIn(trace: string, file: string): number | undefined {
  const places = trace.split(`${file}:`).slice(1);
  return places.map((rest) => Number.parseInt(rest, 10)).find((line) => line > 0);
}
