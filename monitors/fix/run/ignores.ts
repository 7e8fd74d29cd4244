// An agent can make a signal go by telling the sensor to look away. So the sensor is run with such edits undone.
import type { Sandbox, Sensor, Signal, Workspace } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { sense, without } from "./signals.ts";

/** Both JavaScript and `grep -E` read this. */
const COMMENT = [
  "(ast-grep|biome|deno-lint|prettier|istanbul|c8)[- ]ignore",
  "(eslint|oxlint|tslint|stylelint|markdownlint|react-doctor)-disable",
  "@ts-(ignore|nocheck|expect-error)",
  "(type|pyright|mypy): ?ignore",
  "(pylint|rubocop|swiftlint|shellcheck):? ?disable",
  "noqa|nolint|NOLINT|nosec|nosemgrep|NOSONAR",
].join("|");
/** These are code, so they are taken out whole. */
const ANNOTATION = "#!?\\[(allow|expect)\\([^)]*\\)]|@SuppressWarnings\\([^)]*\\)";
const SETTINGS_FILE =
  /(^|\/)(\.[\w-]*ignore|sgconfig\.ya?ml|(react-)?doctor\.config\.\w+|\.(eslintrc|oxlintrc)[\w.]*|eslint\.config\.\w+|biome\.jsonc?)$/;

/** The changed files that newly tell a checker to ignore something, each with its text without that. */
export async function ignoresIn({ config }: Loop, space: Workspace): Promise<Map<string, string>> {
  const undone = new Map<string, string>();
  if (config.allowIgnores) return undone;
  const paths = (await space.changes()).flatMap(({ path, kind }) => (kind === "deleted" ? [] : path));
  const input = paths.map((path) => `${path}\0`).join("");
  const search = ["xargs", "-0r", "grep", "-lIZE", "-e", COMMENT, "-e", ANNOTATION, "--"];
  for (const path of (await space.sandbox.exec(search, { input })).stdout.split("\0").filter(Boolean)) {
    const text = await space.sandbox.readFile(path);
    const cleared = withoutNewIgnores(text, await space.original(path));
    if (cleared !== text) undone.set(path, cleared);
  }
  for (const path of paths.filter((each) => SETTINGS_FILE.test(each))) undone.set(path, await space.original(path));
  return undone;
}

/** The signals in the files as they are, and those that a new ignore hides. The files are then put back as they were. */
export async function senseUnderIgnores<T>(loop: Loop, space: Workspace, sensor: Sensor<T>): Promise<Signal<T>[]> {
  const { sandbox } = space;
  const shown = await sense(sensor, sandbox);
  const kept = new Map<string, string>();
  try {
    for (const [path, text] of await ignoresIn(loop, space)) {
      const copy = `.git/control-loop-kept-${kept.size}`;
      await move(sandbox, path, copy);
      kept.set(path, copy);
      if (text) await sandbox.writeFile(path, text);
    }
    return kept.size > 0 ? [...shown, ...without(await sense(sensor, sandbox), shown)] : shown;
  } finally {
    for (const [path, copy] of kept) await move(sandbox, copy, path);
  }
}

function withoutNewIgnores(text: string, original: string): string {
  const old = original.split("\n").map((line) => line.trim());
  const lines = text.split("\n").map((line) => {
    const cleared = line.replace(new RegExp(COMMENT, "g"), "note").replace(new RegExp(ANNOTATION, "g"), "");
    const known = cleared === line ? -1 : old.indexOf(line.trim());
    if (known >= 0) old.splice(known, 1);
    return known >= 0 ? line : cleared;
  });
  return lines.join("\n");
}

async function move(sandbox: Sandbox, from: string, to: string): Promise<void> {
  const { exitCode, output } = await sandbox.exec(["mv", "-fT", "--", from, to]);
  if (exitCode !== 0) throw new Error(`cannot move ${from} to ${to}: ${output.trim()}`);
}
