import { join, relative, resolve } from "node:path";
import { Fault } from "../../../src/monitor-api.ts";
import { CONFIG_FILE, type Config, type Override } from "../config.ts";
import type { Project } from "../results.ts";
import type { Check, Command } from "./check.ts";
import { entriesOf, isInstalled, lookAt } from "./folder.ts";
import { isOutputFolder } from "./ignored.ts";
import { CHECKERS, RUNNERS } from "./runners.ts";

type Found = Omit<Check, "root" | "cache" | "inherits"> & { inherits?: boolean };

const DEPTH = 2;

/** The project's checks as its files stand now, with the overrides applied. */
export function findChecks({ root, stateDir }: Project, config: Config): Check[] {
  const [first, ...rest] = detect(root, root, new Set(), DEPTH);
  const main = first ? overridden(first, config, root) : defined("tests", config, root);
  const checkers = Object.entries(CHECKERS)
    .filter(([program]) => isInstalled(program, root))
    .map(([name, command]) => ({ ...command, name, folder: root }));
  const known = [...(main ? [main] : []), ...rest, ...checkers];
  const added = Object.entries(config.checks)
    .filter(([name, { enabled }]) => enabled !== false && !known.some((check) => check.name === name))
    .flatMap(([name, override]) => defined(name, override, root) ?? []);
  const checks = known
    .filter(({ name }) => config.checks[name]?.enabled !== false)
    .map((check) => overridden(check, config.checks[check.name] ?? {}, root))
    .concat(added);
  return checks.map((check) => {
    if (checks.some((other) => other !== check && other.name === check.name)) {
      throw new Fault("unusable", `${CONFIG_FILE} gives two checks the name "${check.name}". Rename one.`);
    }
    return { inherits: true, ...check, root, cache: join(stateDir, "cache", encodeURIComponent(check.name)) };
  });
}

/** `covered` holds the languages that a folder above already runs. */
function detect(root: string, path: string, covered: ReadonlySet<string>, depth: number): Found[] {
  const folder = lookAt(path);
  const languages = new Set(covered);
  const found: Found[] = [];
  for (const { language, fits, argv, ...command } of RUNNERS) {
    if (languages.has(language) || !fits(folder)) continue;
    languages.add(language);
    const name = path === root ? language : `${language} ${relative(root, path)}`;
    found.push({ ...command, name, folder: path, argv: Array.isArray(argv) ? argv : argv(folder) });
  }
  const children = (depth > 0 ? entriesOf(path) : [])
    .filter((entry) => entry.isDirectory() && holdsProjects(entry.name))
    .map(({ name }) => join(path, name));
  return [...found, ...children.sort().flatMap((child) => detect(root, child, languages, depth - 1))];
}

function holdsProjects(name: string): boolean {
  return !name.startsWith(".") && !isOutputFolder(name) && name !== "testdata" && name !== "fixtures";
}

function defined(name: string, override: Override, root: string): Found | undefined {
  const command = commandOf(override);
  return command && overridden({ ...command, name, folder: root }, override, root);
}

function overridden(check: Found, override: Override, root: string): Found {
  const { name = check.name, summary = check.summary, failed = check.failed, baseline } = override;
  const command = commandOf(override);
  // A command of the user's own that replaces a nested runner is written, like the file, from the root.
  const folder = override.folder ? resolve(root, override.folder) : command ? root : check.folder;
  const inherits = baseline ? baseline.length > 0 : (check.inherits ?? true);
  return { ...check, ...command, name, folder, summary, failed, inherits };
}

/** A full run is preferred, since a watching command may begin with only the tests of changed files. */
function commandOf({ baseline, argv: watching }: Override): (Command & { watches: boolean }) | undefined {
  const argv = baseline?.length ? baseline : watching;
  if (!argv) return undefined;
  const format = argv.some((word) => word.includes("{report}")) ? "junit" : "text";
  return { argv, format, watches: argv === watching, unable: undefined };
}
