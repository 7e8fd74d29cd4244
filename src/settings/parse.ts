import { UNDECODED } from "../system/decode.ts";
import type { MonitorSchemas } from "../system/git/repo.ts";
import { isTooDeep, MAX_DEPTH, parseJson, stringsIn } from "../system/json.ts";
import { oneLine } from "../system/text.ts";
import { cronFault } from "./cron.ts";
import { schemaFaults, syntaxFaults } from "./faults.ts";
import { LATER_KEYS, LATER_VERSION } from "./later-version.ts";
import { CADENCE_DEFAULTS, monitorSchema, type Pace, type Settings, settingsSchema } from "./schema.ts";

export type Parsed = { settings: Settings; faults?: undefined } | { settings?: undefined; faults: string[] };

export const MAX_SETTINGS = 1 << 20;
export const TOO_LARGE = "the file is larger than the limit of 1 MiB";

/** Reads the text of `opsbot.json`. Each fault starts with its key path, or its line and column. */
export async function parseSettings(text: string, schemas?: MonitorSchemas): Promise<Parsed> {
  if (Buffer.byteLength(text) > MAX_SETTINGS) return { faults: [TOO_LARGE] };
  if (isTooDeep(text)) return { faults: [`the file nests deeper than the limit of ${MAX_DEPTH} levels`] };
  const json = parseJson(text);
  if (json === undefined) return { faults: syntaxFaults(text) };

  const input = withoutComments(json);
  const later = laterVersionFaults(input);
  if (later.length > 0) return { faults: later };
  const result = settingsSchema.safeParse(input, { reportInput: true });
  const faults = [
    ...ambiguities(text),
    ...(result.success ? [] : schemaFaults(result.error.issues)),
    ...pacesOverCap(input),
    ...(result.success ? branchClash(result.data) : []),
    ...(await scheduleFaults(input)),
    ...(await monitorFaults(input, schemas)),
  ];
  return result.success && faults.length === 0 ? { settings: result.data } : { faults: [...new Set(faults)] };
}

/** Repeated keys and undecodable bytes, which `JSON.parse` accepts. Comments and the bot's own values are not checked. */
function ambiguities(text: string): string[] {
  const faults: string[] = [];
  for (const { path, value, line, repeats } of stringsIn(text)) {
    if (path.some(isComment) || (path[0] === "streams" && path.length > 2)) continue;
    const fault = (cause: string) => faults.push(`${oneLine(path.join("."))}: ${cause}`);
    if (repeats) fault(`is set twice, on lines ${repeats} and ${line}; keep one`);
    if (value.includes(UNDECODED)) fault(`line ${line} has bytes that are not UTF-8; save the file as UTF-8`);
  }
  return faults;
}

/** Such a file has other keys that we do not know, and none of them is a typing slip. */
function laterVersionFaults(input: unknown): string[] {
  const keys = isObject(input) ? LATER_KEYS.filter((key) => key in input) : [];
  return keys.map((key) => `${key}: ${LATER_VERSION}`);
}

function isComment(key: string): boolean {
  return key.startsWith("//") || key === "$schema";
}

function withoutComments(value: unknown): unknown {
  if (!isObject(value)) return Array.isArray(value) ? value.map(withoutComments) : value;
  const entries = Object.entries(value).filter(([key]) => !isComment(key));
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutComments(inner)]));
}

// This looks at the raw input, so that it is listed beside the schema's faults and not only once those are fixed.
function pacesOverCap(input: unknown): string[] {
  const cadence = isObject(input) && isObject(input.cadence) ? input.cadence : {};
  const cap = typeof cadence.cap === "number" ? cadence.cap : 2700;
  return (Object.keys(CADENCE_DEFAULTS) as Pace[]).flatMap((pace) => {
    const value = cadence[pace];
    return typeof value === "number" && value > cap ? [`cadence.${pace}: ${value} is over cadence.cap (${cap})`] : [];
  });
}

function branchClash({ home_branch, state }: Settings): string[] {
  return home_branch && home_branch === state.branch ? ["state.branch: must not be the same as home_branch"] : [];
}

async function scheduleFaults(input: unknown): Promise<string[]> {
  const faults: string[] = [];
  for (const [name, entry] of Object.entries(isObject(input) && isObject(input.schedule) ? input.schedule : {})) {
    const path = `schedule.${oneLine(name)}`;
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name))
      faults.push(`${path}: the name must be up to 64 letters, digits, - and _, starting with a letter or digit`);
    const fault = isObject(entry) && typeof entry.cron === "string" && (await cronFault(entry.cron));
    if (fault) faults.push(`${path}.cron: ${fault}`);
  }
  return faults;
}

async function monitorFaults(input: unknown, schemas?: MonitorSchemas): Promise<string[]> {
  const faults: string[] = [];
  if (!schemas || !isObject(input) || !isObject(input.monitors)) return faults;
  for (const [name, options] of Object.entries(input.monitors)) {
    const schema = monitorSchema(Object.hasOwn(schemas, name) ? await schemas[name]?.() : undefined);
    const { error } = schema.safeParse(options, { reportInput: true });
    if (error) faults.push(...schemaFaults(error.issues, schema, ["monitors", name]));
  }
  return faults;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
