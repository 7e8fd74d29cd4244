import * as z from "zod/mini";
import { linesOf } from "../../../../src/monitor-api.ts";
import type { Check } from "../check.ts";
import { type Case, lineIn, type Reading, type RunOutput, within } from "./reading.ts";

const eventSchema = z.object({
  type: z.string(),
  name: z._default(z.string(), ""),
  nesting: z._default(z.number(), 0),
  file: z._default(z.string(), ""),
  line: z.optional(z.number()),
  message: z.optional(z.string()),
  skip: z.optional(z.unknown()),
  todo: z.optional(z.unknown()),
  suite: z.boolean(),
  error: z.object({ message: z.string(), failureType: z.optional(z.string()) }),
});

/** The events of `node --test`, one a line. */
export function readNode({ reports }: RunOutput, { folder }: Check): Reading {
  const cases: Case[] = [];
  const titles: string[] = [];
  const stderr = new Map<string, string>();
  for (const text of reports.flatMap(linesOf)) {
    const { type, name, nesting, error, ...event } = z.parse(eventSchema, JSON.parse(text));
    const file = within(folder, event.file);
    if (type === "test:start") titles[nesting] = name;
    if (type === "test:stderr") stderr.set(file, (stderr.get(file) ?? "") + (event.message ?? ""));
    if (type !== "test:pass" && type !== "test:fail") continue;

    const failed = type === "test:fail";
    if (nesting === 0 && within(folder, name) === file) {
      const message = stderr.get(file) ?? error.message;
      cases.push({ name: file, status: failed ? "broken" : "passed", message, file, line: lineIn(message, file) });
    } else if (failed ? error.failureType !== "subtestsFailed" : !event.suite) {
      cases.push({
        name: [file, ...titles.slice(0, nesting), name].join(" > "),
        status: event.skip || event.todo ? "skipped" : failed ? "failed" : "passed",
        message: error.message,
        file,
        line: lineIn(error.message, file) ?? event.line,
      });
    }
  }
  return { cases };
}
