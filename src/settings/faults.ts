import * as z from "zod/mini";
import { suggestion } from "../system/suggestion.ts";
import { oneLine } from "../system/text.ts";
import { settingsSchema } from "./schema.ts";

/** `within` is where `schema` stands in the settings. */
export function schemaFaults(
  issues: readonly z.core.$ZodIssue[],
  schema: z.core.$ZodType = settingsSchema,
  within: string[] = [],
): string[] {
  return issues.flatMap((issue) => {
    const path = [...within, ...issue.path.map(String)];
    if (issue.code !== "unrecognized_keys") return `${oneLine(path.join(".")) || "the file"}: ${explain(issue)}`;
    const known = keysAt(schema, path.slice(within.length));
    return issue.keys.map((key) => `${oneLine([...path, key].join("."))}: unknown key.${suggestion(key, known)}`);
  });
}

const TYPES: Record<string, string> = {
  int: "a whole number",
  object: "an object",
  record: "an object",
  array: "a list",
};

function explain(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return "is required";
  const found = `, not ${oneLine(JSON.stringify(issue.input), 60)}`;
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPES[issue.expected] ?? `a ${issue.expected}`}${found}`;
    case "too_small":
      if (issue.origin === "array" || issue.origin === "string") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${found}`;
    case "too_big":
      return `must be at most ${issue.maximum}${found}`;
    case "invalid_value":
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}${found}`;
    default:
      return `${issue.message}${found}`;
  }
}

function keysAt(schema: z.core.$ZodType | undefined, path: readonly string[]): string[] {
  const [key, ...rest] = path;
  if (
    schema instanceof z.ZodMiniPrefault ||
    schema instanceof z.ZodMiniDefault ||
    schema instanceof z.ZodMiniOptional
  ) {
    return keysAt(schema.def.innerType, path);
  }
  if (schema instanceof z.ZodMiniRecord) return keysAt(schema.def.valueType, rest);
  if (schema instanceof z.ZodMiniArray) return keysAt(schema.def.element, rest);
  if (!(schema instanceof z.ZodMiniObject)) return [];
  const shape: Record<string, z.core.$ZodType> = schema.shape;
  return key === undefined ? Object.keys(shape) : keysAt(shape[key], rest);
}
