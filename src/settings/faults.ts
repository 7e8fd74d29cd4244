import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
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

export function syntaxFaults(text: string): string[] {
  if (!text.trim()) return ["line 1, column 1: the file is empty"];
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return ["the file is not valid JSON"];
  // Errors after the first are mostly its echoes.
  const lines = text.slice(0, first.offset).split("\n");
  const code = printParseErrorCode(first.error);
  const cause = code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  const slip = likelySlip(text.slice(0, first.offset), text.slice(first.offset));
  const advice = slip ? `; ${slip}` : "";
  return [`line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: not valid JSON (${cause})${advice}`];
}

function likelySlip(before: string, after: string): string | undefined {
  if (/^\/[/*]|^#/.test(after)) return 'write a comment as a "//" key';
  if (/^[}\]]/.test(after) && before.trimEnd().endsWith(",")) return "remove the comma before it";
  if (/^['‘’“”„]/.test(after)) return 'use straight double quotes (")';
  if (/^(<{7}|={7}|>{7})/.test(after)) return "finish the merge that left this marker";
  return /^[\p{Zs}\p{Cf}]/u.test(after) ? "remove the invisible character there" : undefined;
}
