import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Failure } from "../../results.ts";

/** What a run left behind. */
export interface RunOutput {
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

/** A file's path from the check's folder. A runner may give it in full, or as a URL. */
export function within(folder: string, file: string): string {
  return relative(folder, resolve(folder, file.startsWith("file://") ? fileURLToPath(file) : file));
}

/** A compiler's errors as one case for each file, so that its name stays when one of the lines is fixed. */
export function brokenFiles(errors: { file: string; line?: number; message: string }[]): Case[] {
  const files = new Map<string, Case>();
  for (const error of errors) {
    const first = files.get(error.file);
    if (!first) files.set(error.file, { ...error, name: error.file, status: "broken" });
    else if (!first.message?.includes(error.message)) first.message += `\n${error.message}`;
  }
  return [...files.values()];
}
