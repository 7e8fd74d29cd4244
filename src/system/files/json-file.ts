import type * as z from "zod/mini";
import { parseJson } from "../json.ts";
import { readText, replaceFile } from "./files.ts";

/** Gives undefined for a file that is missing or damaged. State whose loss the operator must hear of is a `stateFile`. */
export function readJsonFile<T>(path: string, schema: z.ZodMiniType<T>): T | undefined {
  return schema.safeParse(parseJson(readText(path) ?? "")).data;
}

export function writeJsonFile(path: string, value: unknown): void {
  replaceFile(path, `${JSON.stringify(value)}\n`);
}
