import { existsSync, readFileSync } from "node:fs";
import * as z from "zod/mini";
import { replaceFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { secretsPath } from "../../system/secrets.ts";

const named = z.object({ name: z.string() });

/** The secrets file of the name in the `previous` settings, if the bot has been renamed and has none of its own yet. */
export function secretsLeftBehind(previous: string | undefined, name: string): string | undefined {
  const former = named.safeParse(parseJson(previous ?? "")).data?.name;
  if (!former || former === name || existsSync(secretsPath(name))) return undefined;
  return existsSync(secretsPath(former)) ? secretsPath(former) : undefined;
}

/** Gives a renamed bot its secrets. They are copied, since the alarm reads the old file until the units are renamed. */
export function carrySecrets(repo: Repo, previous: string | undefined, name: string): void {
  const former = secretsLeftBehind(previous, name);
  if (former && !repo.readOnly) replaceFile(secretsPath(name), readFileSync(former), 0o600);
}
