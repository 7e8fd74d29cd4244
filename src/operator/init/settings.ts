import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { setValue } from "../../agent/hook-files/json-edit.ts";
import { CLIENTS } from "../../clients/index.ts";
import { isOnPath } from "../../infra/variables.ts";
import { USUAL_RUNTIME } from "../../runtime/index.ts";
import { CLIENT_NAMES, type ClientName, DEFAULT_CLIENT, RUNTIME_NAMES } from "../../settings/names.ts";
import { parseSettings } from "../../settings/parse.ts";
import { SETTINGS_FILE, type Settings, settingsSchema } from "../../settings/schema.ts";
import { Fault } from "../../system/fault.ts";
import { readText } from "../../system/files/files.ts";
import { currentBranch } from "../../system/git/home.ts";
import type { Repo } from "../../system/git/repo.ts";
import { packageRoot } from "../../system/package.ts";
import { isTimeZone } from "../../system/zone.ts";

/** Without `/loop`, which would have Claude Code arm a wake. */
const ONE_CYCLE_PROMPT = "Run one cycle as the opsbot-loop skill describes, then end your turn.";

export interface Choices {
  name: string;
  agent: string;
  adapter: Settings["runtime"]["adapter"];
  client: ClientName;
  restart?: boolean;
  unattended?: boolean;
  /** The branch that is checked out, if any. */
  home?: string;
}

/** The text of a new bot's settings. */
export function settingsText(choices: Choices): string {
  const { client, unattended } = choices;
  const added = {
    ...(client !== DEFAULT_CLIENT && { "runtime.client": client }),
    ...(unattended && unattendedSettings(choices)),
  };
  const template = filledTemplate({ ...choices, restart: choices.restart || unattended });
  return Object.entries(added).reduce((text, [path, value]) => setValue(text, path.split("."), value), template);
}

/** The unattended settings that a bot's file does not set at all, as `key: value`. */
export function missingUnattended(repo: Repo, choices: Choices): string[] {
  const tree = parseTree(readText(join(repo.root, SETTINGS_FILE)) ?? "");
  return Object.entries(unattendedSettings(choices))
    .filter(([path]) => !(tree && findNodeAtLocation(tree, path.split("."))))
    .map(
      ([path, value]) =>
        `${path}: ${JSON.stringify(value)}${path === "state.branch" ? " (state migrate adds it)" : ""}`,
    );
}

/** The template with the choices in it. Values are replaced in its text, which keeps its layout. */
function filledTemplate({ name, agent, adapter, client, restart }: Choices): string {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const values: Record<string, string | undefined> = {
    name,
    mark: `[${name}]`,
    timezone: zone && isTimeZone(zone) ? zone : undefined,
    prompt: CLIENTS[client].launch.loopPrompt,
    adapter,
    agent,
    kind: client,
  };
  const template = readFileSync(join(packageRoot, "templates", SETTINGS_FILE), "utf8");
  return (restart ? template.replace('"//restart"', '"restart"') : template).replace(
    /"(\w+)": "[^"]*"/g,
    (pair, key: string) => (values[key] ? `"${key}": ${JSON.stringify(values[key])}` : pair),
  );
}

/** What `init` chooses when it is not told. */
export function defaultChoices(repo: Repo): Omit<Choices, "agent"> {
  const words = basename(repo.root)
    .toLowerCase()
    .match(/[a-z][a-z0-9]*|(?<=[a-z].*)\d+/g) ?? ["bot"];
  return {
    name: words.join("-").slice(0, 32).replace(/-$/, ""),
    adapter: RUNTIME_NAMES.find((name) => isOnPath(name)) ?? USUAL_RUNTIME,
    home: currentBranch(repo),
    client: CLIENT_NAMES.find((name) => isOnPath(name)) ?? DEFAULT_CLIENT,
  };
}

/** The rule that a name breaks, if any. */
export function nameFault(key: "name" | "agent", value: string): string | undefined {
  const issues = settingsSchema.safeParse({ name: value, runtime: { agent: value } }).error?.issues;
  return issues?.find(({ path }) => path.at(-1) === key)?.message;
}

/** The settings in the working tree, where there are any. */
export async function existingSettings(repo: Repo): Promise<Settings | undefined> {
  const path = join(repo.root, SETTINGS_FILE);
  const text = readText(path);
  if (text === undefined) return undefined;
  const { settings, faults } = await parseSettings(text, repo.monitorSchemas);
  if (settings) return settings;
  throw new Fault("refused", [`${path} is invalid. Correct it, or move it away:`, ...faults].join("\n  "));
}

/** All that a bot needs with nobody there, by key path. `init --unattended` writes these over the template. */
export function unattendedSettings({ name, client, home }: Choices): Record<string, unknown> {
  return {
    ...(home && { home_branch: home }),
    "loop.compact_above_tokens": 100_000,
    "loop.clock": "systemd",
    "loop.prompt": ONE_CYCLE_PROMPT,
    "check.parallel": 4,
    "liveness.max_extend_hours": 12,
    "runtime.client": client,
    "runtime.restart": { kind: client, args: [] },
    "runtime.allow_loop": true,
    "runtime.recover": true,
    approvals: { wait_minutes: 30, on_timeout: "deny" },
    "state.branch": `opsbot-state/${name}`,
  };
}
