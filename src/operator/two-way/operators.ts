import { join } from "node:path";
import * as z from "zod/mini";
import { setValue } from "../../agent/hook-files/json-edit.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";

const listed = z.object({ chat: z.optional(z.object({ operators: z.optional(z.array(z.string())) })) });

/** The operators in the working tree's settings, which may not be committed yet. */
export function workingOperators(repo: Repo): { text: string; operators: string[] } {
  const text = readText(join(repo.root, SETTINGS_FILE)) ?? "";
  const settings = listed.safeParse(parseJson(text)).data;
  if (!settings)
    throw new Fault("unusable", `${SETTINGS_FILE} in the checkout is missing or invalid. Correct it first.`);
  return { text, operators: settings.chat?.operators ?? [] };
}

/** Adds to `chat.operators`, and changes nothing else in the file. Gives false if the operator was there. */
export function addOperator(repo: Repo, operator: string): boolean {
  const { text, operators } = workingOperators(repo);
  if (operators.includes(operator)) return false;
  const edited = setValue(text, ["chat", "operators", operators.length], operator);
  if (!repo.readOnly) replaceFile(join(repo.root, SETTINGS_FILE), edited);
  return true;
}
