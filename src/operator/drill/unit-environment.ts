import { Fault } from "../../system/fault.ts";
import { systemctl } from "../../system/systemd/systemctl.ts";

/** What a drop-in can set to change what a script finds, and `systemd-run` takes as `systemctl show` prints it. */
const COPIED = [
  "UnsetEnvironment",
  "UMask",
  "NoNewPrivileges",
  "PrivateNetwork",
  "PrivateTmp",
  "PrivateUsers",
  "ProtectHome",
  "ProtectSystem",
  "ReadWritePaths",
  "ReadOnlyPaths",
  "InaccessiblePaths",
  "MemoryMax",
  "TasksMax",
];

export interface UnitEnvironment {
  /** The unit's `Environment=` as an environment file, since a drop-in may hold what must stay out of argv. */
  variables: string;
  /** `Name=value`, for `systemd-run --property`. */
  properties: string[];
}

/** What systemd gives a unit's process, with its drop-ins applied. Undefined if it has no such unit. */
export function unitEnvironment(unit: string): UnitEnvironment | undefined {
  const shown = systemctl(["show", `--property=LoadState,Environment,EnvironmentFiles,${COPIED.join(",")}`, unit]);
  if (!shown.ok) throw new Fault("unusable", `Cannot ask systemd about ${unit}: ${shown.error}`);
  const values = (key: string) =>
    [...shown.stdout.matchAll(new RegExp(`^${key}=(.+)$`, "gm"))].map(([, value = ""]) => value);
  if (values("LoadState")[0] !== "loaded") return undefined;
  const files = values("EnvironmentFiles").map((file) =>
    file.replace(/^(.*) \(ignore_errors=(\w+)\)$/, (_, path, optional) => `${optional === "yes" ? "-" : ""}${path}`),
  );
  return {
    variables: values("Environment").flatMap(wordsIn).map(fileLine).join(""),
    properties: [
      ...files.map((file) => `EnvironmentFile=${file}`),
      ...COPIED.flatMap((key) => values(key).flatMap((value) => (value === "no" ? [] : `${key}=${value}`))),
    ],
  };
}

const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function wordsIn(list: string): string[] {
  const unescape = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (CONTROLS[code] ?? code);
  return [...list.matchAll(/"((?:[^"\\]|\\.)*)"|[^ ]+/g)].map(
    ([word, quoted]) => quoted?.replace(/\\([0-7]{3}|.)/g, unescape) ?? word,
  );
}

function fileLine(assignment: string): string {
  return `${assignment.replace(/["\\`$]/g, "\\$&").replace("=", '="')}"\n`;
}
