import { posix } from "node:path";
import { inspect } from "node:util";
import * as z from "zod/mini";
import { oneLine } from "../../../src/monitor-api.ts";
import type { Signal } from "../contracts.ts";
import { isInside } from "./paths.ts";

const signal = z.object({
  location: z.optional(
    z.object(
      {
        file: z.pipe(
          z.string("must be a path").check(z.refine(isInside, "must be a path from the repository's root")),
          // A signal is known by its file, so "./a" and "a" have to be one.
          z.transform((file) => posix.normalize(file)),
        ),
        line: z.optional(z.int("must be a whole number").check(z.gte(0, "cannot be negative"))),
      },
      "must be {file, line?}",
    ),
  ),
  message: z.string("must be a string").check(z.regex(/\S/, "cannot be empty")),
  priority: z.optional(z.enum(["low", "medium", "high"], 'must be "low", "medium" or "high"')),
  data: z.optional(z.unknown()),
});

/** What a sensor gave, if it is a list of signals. A forgotten `return` must not pass for a clean repository. */
export function validSignals(given: unknown): Signal[] {
  if (!Array.isArray(given)) throw new Error(`The sensor must return a list of signals, and gave ${shown(given)}.`);
  return Array.from(given, (each: unknown, index) => {
    const { data, error } = signal.safeParse(each);
    if (data) return data;
    const [issue] = error.issues;
    const fault = issue?.path.length ? `${issue.path.join(".")} ${issue.message}` : "it must be an object";
    throw new Error(`The sensor's signal ${index + 1} is invalid: ${fault}. It is ${shown(each)}.`);
  });
}

function shown(value: unknown): string {
  return oneLine(inspect(value), 200);
}
