import { join, resolve } from "node:path";
import { Fault } from "../../../src/monitor-api.ts";
import { CONFIG_FILE, type Config, type Override } from "../config.ts";
import type { Project } from "../results.ts";
import type { Check, Command } from "./check.ts";
import { detectChecks, type Found } from "./detect.ts";
import { isInstalled } from "./folder.ts";
import { CHECKERS } from "./runners.ts";

/** The project's checks as its files stand now, with the overrides applied. */
export function findChecks({ root, stateDir }: Project, config: Config): Check[] {
  const [first, ...rest] = joinedWhereOverridden(detectChecks(root), config, root);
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

/** Where the user says how a language is run, or switches it off, that is for its whole workspace. */
function joinedWhereOverridden(found: Found[], config: Config, root: string): Found[] {
  const isJoined = ({ isMember, language = "" }: Found) => {
    const named = config.checks[language] ?? {};
    const hasCommand = commandOf(named) ?? (language === found[0]?.language && commandOf(config));
    return isMember && (hasCommand || named.enabled === false);
  };
  return found.flatMap((check) => {
    if (!isJoined(check)) return check;
    const isFirst = found.find(({ language }) => language === check.language) === check;
    return isFirst ? { ...check, name: check.language ?? check.name, folder: root, isMember: false } : [];
  });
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
  const { timeout_seconds = check.timeout_seconds } = override;
  return { ...check, ...command, name, folder, summary, failed, inherits, timeout_seconds };
}

/** A full run is preferred, since a watching command may begin with only the tests of changed files. */
function commandOf({ baseline, argv: watching }: Override): (Command & { watches: boolean }) | undefined {
  const argv = baseline?.length ? baseline : watching;
  if (!argv) return undefined;
  const format = argv.some((word) => word.includes("{report}")) ? "junit" : "text";
  return { argv, format, watches: argv === watching, unable: undefined };
}
