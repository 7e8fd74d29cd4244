import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Parsed, parseSettings } from "../../settings/parse.ts";
import { SETTINGS_FILE, type Settings } from "../../settings/schema.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import { recordHome, whereCommitted } from "../../system/git/home.ts";
import { type Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { secretsPath } from "../../system/secrets.ts";
import { migrate } from "../store/migrate.ts";
import { writeState } from "../store/state-file.ts";
import { botCheckout, committedSettings } from "./home.ts";

export interface Bot extends Repo {
  settings: Settings;
  /** Set when the committed settings cannot be used, and `settings` are the last good ones. */
  settingsFault?: string;
}

const COPY = "settings.json";

/** The last good committed settings, as a file. Scripts read it as `$OPSBOT_CONFIG`. */
export function settingsCopyPath(repo: Repo): string {
  return join(repo.stateDir, COPY);
}

export async function openBot(checkout: Repo): Promise<Bot> {
  const repo = botCheckout(checkout);
  await migrate(repo);
  const { text, home } = committedSettings(repo);
  const { settings, faults } = await parseSettings(text, repo.monitorSchemas);
  if (!settings) {
    const list = faults.map((fault) => `\n  ${fault}`).join("");
    throw new Fault(
      "unusable",
      `${SETTINGS_FILE} ${whereCommitted({ home })} is invalid. Correct it and commit:${list}`,
    );
  }
  try {
    // Where this fails, as in the agent's sandbox, the previous copy stays, and so the next command tries again.
    recordHome(repo, settings.home_branch);
    const previous = readText(settingsCopyPath(repo));
    if (previous !== text) carrySecrets(repo, previous, settings.name);
    writeState(repo, COPY, text);
  } catch {
    // A full disk must not stop the watchdog from saying so. The previous copy stays in use.
  }
  return { ...repo, home: settings.home_branch, settings };
}

/** For liveness, which must go on when a commit breaks the settings or git itself fails. */
export async function openBotOrLastGood(checkout: Repo): Promise<Bot> {
  const repo = botCheckout(checkout);
  await migrate(repo);
  try {
    return await openBot(repo);
  } catch (error) {
    const copy = readText(settingsCopyPath(repo));
    const last: Parsed | undefined = copy === undefined ? undefined : await parseSettings(copy, repo.monitorSchemas);
    if (!last?.settings) throw error;
    return { ...repo, settings: last.settings, settingsFault: messageOf(error) };
  }
}

const named = z.object({ name: z.string() });

/** The secrets file of the name in the `previous` settings, if the bot has been renamed and has none of its own yet. */
export function secretsLeftBehind(previous: string | undefined, name: string): string | undefined {
  const former = named.safeParse(parseJson(previous ?? "")).data?.name;
  if (!former || former === name || existsSync(secretsPath(name))) return undefined;
  return existsSync(secretsPath(former)) ? secretsPath(former) : undefined;
}

/** Gives a renamed bot its secrets. They are copied, since the alarm reads the old file until the units are renamed. */
function carrySecrets(repo: Repo, previous: string | undefined, name: string): void {
  const former = secretsLeftBehind(previous, name);
  if (former && !repo.readOnly) replaceFile(secretsPath(name), readFileSync(former), 0o600);
}
