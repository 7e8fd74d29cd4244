import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { rulesFilePath } from "../../agent/hook-files/allow-rules.ts";
import { installHooks } from "../../agent/hook-files/install.ts";
import { hookFilePath } from "../../agent/hook-files/target.ts";
import { addChannel, type Channel } from "../../alerts/channels/index.ts";
import type { Secret } from "../../alerts/channels/service.ts";
import { entriesAt, type Point, pointFolder } from "../../scripts/find.ts";
import { settingsJsonSchema } from "../../settings/json-schema.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { migrate } from "../../state/store/migrate.ts";
import { ifPresent } from "../../system/files/files.ts";
import { currentBranch, recordHome } from "../../system/git/home.ts";
import type { Repo } from "../../system/git/repo.ts";
import { packageRoot } from "../../system/package.ts";
import { readSecrets, secretsPath } from "../../system/secrets.ts";
import { type Choices, existingSettings, settingsText } from "./settings.ts";

export interface InitFile {
  /** From the repository's root. */
  path: string;
  state: "created" | "updated" | "kept";
}

export interface InitResult {
  /** With the settings in the working tree. */
  bot: Bot;
  files: InitFile[];
  secrets: { path: string; unset: Secret[] };
  problems: string[];
}

const SAMPLES: Point[] = ["heartbeat", "cycle.begin"];

/** Adds whatever a repository lacks to be a bot. What is there already stays as it is. */
export async function init(repo: Repo, choices: Choices, channel: Channel | undefined): Promise<InitResult> {
  await migrate(repo);
  const target = { client: choices.client, scope: "project", root: repo.root } as const;
  // A hook file that cannot be parsed is refused before anything is written.
  installHooks(target, { dryRun: true });
  const put = (path: string, text: string, mode = 0o644): InitFile => ({
    path,
    state: create(join(repo.root, path), text, mode),
  });

  const files = [
    put(SETTINGS_FILE, settingsText(choices)),
    put("opsbot.schema.json", `${JSON.stringify(await settingsJsonSchema(repo.monitorSchemas), null, 2)}\n`),
  ];
  const settings = await existingSettings(repo);
  if (!settings) throw new Error(`${SETTINGS_FILE} is a link that leads nowhere. Remove it, then run init again.`);

  // From here on, no other branch can pass for home, even before the first commit.
  if (!repo.home && settings.home_branch === currentBranch(repo)) recordHome(repo, settings.home_branch);

  const templates = join(packageRoot, "templates");
  for (const point of SAMPLES) {
    const own = entriesAt(repo.root, point).filter(({ name }) => !name.startsWith("."));
    const folder = relative(repo.root, pointFolder(repo.root, point));
    files.push(...own.map(({ name }): InitFile => ({ path: join(folder, name), state: "kept" })));
    if (own.length > 0) continue;
    for (const { name, path } of entriesAt(templates, point)) {
      files.push(put(join(folder, name), readFileSync(path, "utf8"), 0o755));
    }
  }
  const added = channel && addChannel(repo, channel);
  if (added) files.push({ path: added.path, state: added.outcome === "added" ? "created" : "kept" });

  const hooked = existsSync(hookFilePath(target));
  const { file, changes, rules, skill, problems } = installHooks(target, { settings });
  const changed = changes.length + rules.missing.length + rules.extra.length > 0;
  files.push(
    { path: relative(repo.root, file), state: !hooked ? "created" : changed ? "updated" : "kept" },
    { path: relative(repo.root, skill.path), state: SKILL[skill.state] },
  );
  const rulesFile = rulesFilePath(target);
  if (rulesFile && settings.runtime.allow_loop) {
    files.push({
      path: relative(repo.root, rulesFile),
      state: rules.missing.length > 0 ? "created" : "kept",
    });
  }

  const path = secretsPath(settings.name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  create(path, "", 0o600);
  const { values } = readSecrets(settings.name);
  const unset = (added?.secrets ?? []).filter(({ name }) => !values[name]);
  return { bot: { ...repo, settings }, files, secrets: { path, unset }, problems };
}

const SKILL = { missing: "created", stale: "updated", edited: "kept", current: "kept" } as const;

function create(path: string, text: string, mode: number): InitFile["state"] {
  if (ifPresent(() => lstatSync(path))) return "kept";
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: "wx", mode });
  return "created";
}
