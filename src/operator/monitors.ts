import { join, relative } from "node:path";
import type * as z from "zod/mini";
import type { Handler } from "../agent/hooks/dispatch.ts";
import type { Section } from "../agent/reground/budget.ts";
import type { Command } from "../command.ts";
import { entriesAt, parseMonitorFile, pointFolder, type Script, scriptsAt } from "../scripts/find.ts";
import type { Bot } from "../state/bot/open.ts";
import { Fault } from "../system/fault.ts";
import { readText, removeFile, replaceFile } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { suggestion } from "../system/suggestion.ts";
import { oneLine } from "../system/text.ts";
import { parseSpan } from "../system/time.ts";
import type { Answer } from "../system/verdict.ts";

/** What a folder of `monitors/` exports. It is loaded by every command, so all else comes through `import()`. */
export interface BundledMonitor<Schema extends z.ZodMiniObject = z.ZodMiniObject> {
  name: string;
  summary: string;
  /** A probe's usual period, such as `5m`. A watcher has none. */
  span?: string;
  /** A probe's time limit, if `scripts.timeout_seconds` is too short for its work. */
  timeoutSeconds?: number;
  /** What the user has still to do after `monitor add`. */
  setup?: string;
  /** The schema of `monitors.<name>` in the settings. */
  options: () => Promise<Schema>;
  /** A probe gives a line about its run, and throws a Fault if it could not do its job. A watcher does not return. */
  run(bot: Bot, options: z.output<Schema>): Promise<string>;
  /** Rows for the command table. Each name starts with the monitor's. */
  commands?: Command[];
  /** What else `monitor add` and `monitor remove` do. Each gives lines that say so. */
  added?(repo: Repo): Promise<string[]>;
  removed?(repo: Repo): Promise<string[]>;
  /** Answers the events of the hook entries that it has joined with `joinHooks` or `joinBot`. */
  hook?: Handler;
  /** Its sections of the reground pack. Like `holdsPush`, it is asked in every bot, whether it was added or not. */
  pack?(bot: Bot): Promise<Section[]>;
  /** Why the loop's own push must wait, if it must. */
  holdsPush?(bot: Bot): Promise<string | undefined>;
  /** Its lines in `doctor`. It too is asked in every bot. */
  doctor?(bot: Bot): Promise<Answer[]>;
}

/** The bundled monitors, then the bot's own. */
export function listMonitors(repo: Repo, monitors: readonly BundledMonitor[]) {
  const bundled = monitors.map(({ name, span, summary }) => {
    const file = scriptsOf(repo, name)[0]?.name;
    return { name, bundled: true, added: file !== undefined, span: file ? parseMonitorFile(file).span : span, summary };
  });
  const own = scriptsAt(repo.root, "monitor").flatMap((script) => {
    const { name, span } = parseMonitorFile(script.name);
    return bundled.some((each) => each.name === name)
      ? []
      : { name, bundled: false, added: true, span, summary: "The bot's own" };
  });
  return [...bundled, ...own];
}

/** Writes the script that makes a bundled monitor part of the bot. `wanted` is `NAME` or `NAME@span`. */
export function addMonitor(
  repo: Repo,
  monitors: readonly BundledMonitor[],
  wanted: string,
): { monitor: BundledMonitor; file: string } {
  const { name, span: given } = parseMonitorFile(wanted);
  const monitor = findMonitor(monitors, name);
  if (given !== undefined && !monitor.span)
    throw new Fault("unusable", `${name} is a watcher, and runs all the time. Leave out the @.`);
  if (given !== undefined && !parseSpan(given)) {
    throw new Fault(
      "unusable",
      `"${oneLine(given)}" is not a whole number and s, m, h or d. Write it like ${name}@${monitor.span}.`,
    );
  }
  const before = scriptsOf(repo, name);
  const span = given ?? parseMonitorFile(before[0]?.name ?? name).span ?? monitor.span;
  const path = join(pointFolder(repo.root, "monitor"), span ? `${name}@${span}` : name);
  refuseEdited(repo, monitor, before);
  replaceFile(path, scriptFor(monitor), 0o755);
  for (const script of before) if (script.path !== path) removeFile(script.path);
  return { monitor, file: relative(repo.root, path) };
}

export function removeMonitor(
  repo: Repo,
  monitors: readonly BundledMonitor[],
  wanted: string,
): { monitor: BundledMonitor; files: string[] } {
  const monitor = findMonitor(monitors, parseMonitorFile(wanted).name);
  const scripts = scriptsOf(repo, monitor.name);
  if (scripts.length === 0) throw new Fault("refused", `The monitor ${monitor.name} is not added. See "monitor list".`);
  refuseEdited(repo, monitor, scripts);
  for (const { path } of scripts) removeFile(path);
  return { monitor, files: scripts.map(({ path }) => relative(repo.root, path)) };
}

export function findMonitor(monitors: readonly BundledMonitor[], name: string): BundledMonitor {
  const monitor = monitors.find((each) => each.name === name);
  if (monitor) return monitor;
  const names = monitors.map((each) => each.name);
  throw new Fault(
    "unusable",
    `No bundled monitor is called "${oneLine(name)}".${suggestion(name, names)} They are: ${names.join(", ")}.`,
  );
}

/** The files of `monitor.d/` that bear a monitor's name, leftovers aside. */
export function scriptsOf(repo: Repo, name: string): Script[] {
  return entriesAt(repo.root, "monitor").filter(
    (script) => parseMonitorFile(script.name).name === name && script.skipped !== "editor or merge leftover",
  );
}

function scriptFor({ name, timeoutSeconds }: BundledMonitor): string {
  const limit = timeoutSeconds ? `# timeout_seconds: ${timeoutSeconds}\n` : "";
  return `#!/bin/sh\n# Its options are under monitors.${name} in opsbot.json.\n${limit}exec "$OPSBOT_CORE" monitor run ${name}\n`;
}

function refuseEdited(repo: Repo, monitor: BundledMonitor, scripts: readonly Script[]): void {
  const edited = scripts.find(({ path, skipped }) => skipped === "folder" || readText(path) !== scriptFor(monitor));
  if (edited)
    throw new Fault(
      "refused",
      `${relative(repo.root, edited.path)} is your own, or was edited. Rename or remove it yourself.`,
    );
}
