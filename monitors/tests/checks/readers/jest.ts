import * as z from "zod/mini";
import type { Check } from "../check.ts";
import { type Case, lineIn, type Reading, type RunOutput, within } from "./reading.ts";

const test = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failureMessages: z.nullish(z.array(z.string())),
  location: z.nullish(z.object({ line: z.number() })),
});
const testFile = z.object({
  name: z.string(),
  status: z.string(),
  message: z._default(z.string(), ""),
  assertionResults: z.array(test),
});
const report = z.object({ testResults: z.array(testFile) });

/** Jest's JSON report, which vitest writes too. */
export function readJest({ reports }: RunOutput, { folder }: Check): Reading {
  const files = reports.flatMap((text) => z.parse(report, JSON.parse(text)).testResults);
  return { cases: files.flatMap((each) => casesOf(each, within(folder, each.name))) };
}

function casesOf({ name: path, status, message, assertionResults }: z.output<typeof testFile>, file: string): Case[] {
  const cases = assertionResults.map(({ ancestorTitles, title, status, failureMessages, location }): Case => {
    const message = failureMessages?.join("\n") ?? "";
    return {
      name: [file, ...ancestorTitles, title].join(" > "),
      status: status === "passed" || status === "failed" ? status : "skipped",
      message,
      file,
      line: lineIn(message, path) ?? location?.line,
    };
  });
  // A file that does not load, or whose hook throws, fails with no failing test.
  if (status !== "failed" || cases.some((each) => each.status === "failed")) return cases;
  return [{ name: file, status: "broken", message, file, line: lineIn(message, file) }, ...cases];
}
