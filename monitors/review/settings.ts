import { realpathSync } from "node:fs";
import { isAbsolute, join, resolve, sep } from "node:path";
import { type Bot, Fault, oneLine, optionsOf, pathFrom, readSecrets, suggestion } from "../../src/monitor-api.ts";
import { type Options, schema } from "./options.ts";

export interface Settings extends Options {
  /** Absolute roots. With none, every project is allowed. */
  allowed_projects: string[];
  state_dir: string | undefined;
  anthropic: Record<"apiKey" | "authToken" | "baseURL" | "model" | "haikuModel", string | undefined>;
  /** One for each variable that looks like ours and is not. */
  warnings: string[];
  /** The environment over a bot's secrets, from which a headless client gets its own. */
  env: NodeJS.ProcessEnv;
}

/** Set for a reviewer's own client. A hook that sees it does nothing, so a review never triggers a review. */
export const REVIEWING = "OPSBOT_REVIEWING";

/** The environment outranks a bot's secrets file, which outranks its options. An empty variable is not set. */
export function settingsFor(bot: Bot | undefined, given: NodeJS.ProcessEnv): Settings {
  const set = Object.entries(given).filter(([, value]) => value?.trim());
  const env = { ...(bot && readSecrets(bot.settings.name).values), ...Object.fromEntries(set) };
  const variable = (name: string) => env[name]?.trim() || undefined;

  const options = bot ? optionsOf(bot.settings, "review", schema) : schema.parse({});
  for (const [key, { read, expected }] of Object.entries(OVERLAYS)) {
    const name = variableFor(key);
    const text = variable(name);
    if (text === undefined) continue;
    const parsed = schema.safeParse({ ...options, [key]: read(text) });
    if (!parsed.success) throw badVariable(name, text, expected);
    Object.assign(options, parsed.data);
  }

  const stateDir = variable("OVERWATCH_STATE_DIR");
  const roots = variable("OVERWATCH_ALLOWED_PROJECTS")?.split(":").filter(Boolean);
  if (roots?.length === 0) throw badVariable("OVERWATCH_ALLOWED_PROJECTS", ":", "one or more folders");
  return {
    ...options,
    allowed_projects: (roots ?? []).map((root) => folder("OVERWATCH_ALLOWED_PROJECTS", root)),
    state_dir: stateDir && folder("OVERWATCH_STATE_DIR", stateDir),
    anthropic: {
      apiKey: variable("ANTHROPIC_API_KEY"),
      authToken: variable("ANTHROPIC_AUTH_TOKEN"),
      baseURL: variable("ANTHROPIC_BASE_URL"),
      model: variable("ANTHROPIC_MODEL"),
      haikuModel: variable("ANTHROPIC_DEFAULT_HAIKU_MODEL"),
    },
    warnings: Object.keys(env)
      .filter((name) => name.startsWith("OVERWATCH_") && !VARIABLES.includes(name))
      .map((name) => `${oneLine(name)} is not supported, and has no effect.${suggestion(name, VARIABLES)}`),
    env,
  };
}

/** By real path, so a link cannot lead out of an allowed root, and a root may itself be named through a link. */
export function isAllowed({ allowed_projects: roots }: Pick<Settings, "allowed_projects">, root: string): boolean {
  return roots.length === 0 || roots.some((allowed) => real(root).startsWith(real(allowed)));
}

const decimal = (text: string) => (/^\d+(\.\d+)?$/.test(text) ? Number(text) : Number.NaN);

const whole = { read: decimal, expected: "a whole number within the option's limits" };
const onOff = { read: (text: string) => SWITCHES[text.toLowerCase()] ?? text, expected: "true or false" };
const SWITCHES: Record<string, boolean> = { true: true, 1: true, false: false, 0: false };

/** The options that `OVERWATCH_` and their name in capitals sets. */
const OVERLAYS = {
  min_turns: whole,
  max_turns: whole,
  every_turns: whole,
  dense_edits: whole,
  long_run_edits: whole,
  recent_exchanges: whole,
  max_context_chars: whole,
  max_per_day: whole,
  keep_days: whole,
  smart_trigger: onOff,
  agenda: onOff,
  trigger_words: { read: (text) => text.split(/\s*[,，]\s*/), expected: "words, separated by commas" },
  adapter: { read: (text) => text.replace(/^claude[_-]code$/, "claude"), expected: "claude or codex" },
  backend: { read: String, expected: "api, claude_exec or codex_exec" },
  review_model: { read: String, expected: "a model's id" },
  summary_model: { read: String, expected: "a model's id" },
  codex_command: { read: String, expected: "a program's name or path" },
  codex_exec_timeout: { read: decimal, expected: "a whole number of seconds from 1 to 86400" },
  codex_reasoning_effort: { read: String, expected: "a word such as medium or high" },
  pending_ttl_hours: { read: decimal, expected: "a number of hours up to 87600, or 0 for ever" },
} satisfies { [Key in keyof Options]?: { read: (text: string) => unknown; expected: string } };

const variableFor = (key: string) => `OVERWATCH_${key.toUpperCase()}`;
const VARIABLES = [...Object.keys(OVERLAYS), "state_dir", "allowed_projects"].map(variableFor);

/** Hooks and commands run in many folders, so a relative path would mean a different one to each. */
function folder(name: string, path: string): string {
  if (isAbsolute(path) || /^~(\/|$)/.test(path)) return pathFrom("/", path);
  throw badVariable(name, path, "an absolute path, or one under ~/");
}

/** Ends in a separator, so that `/srv/app` does not hold `/srv/app-old`. */
function real(path: string): string {
  try {
    return join(realpathSync(path), sep);
  } catch {
    return join(resolve(path), sep);
  }
}

function badVariable(name: string, text: string, expected: string): Fault {
  return new Fault("unusable", `${name} has "${oneLine(text)}", but must be ${expected}. Correct it or unset it.`);
}
