import { join } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";
import { messageOf } from "../../system/fault.ts";
import { listFolder, readText, statIfPresent } from "../../system/files/files.ts";
import { runtimeFolder } from "../../system/files/folders.ts";
import { launcher } from "../../system/package.ts";
import { shortHash } from "../../system/short-hash.ts";
import { systemctl, systemdRun } from "../../system/systemd/systemctl.ts";
import { unitPrefix } from "../../system/systemd/unit-names.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { timeSpan, transientArgument } from "../plan/escape.ts";

const NOT_INSTALLED = "the bot's units are not installed";

/** For a unit that runs escalation scripts. One may hand its message to a background child, as `mail` does, and exit. */
export const LEAVE_CHILDREN_RUNNING = "KillMode=process";

/** Runs the CLI with `args` in a unit of its own, for at most `limit`. Gives the error, and never throws. */
export function startTransient(
  bot: Bot,
  purpose: string,
  args: readonly string[],
  limit: number,
  properties: readonly string[] = [],
): string | undefined {
  try {
    const record = installation.read(bot);
    const options = [
      "--property=Type=exec",
      `--property=RuntimeMaxSec=${timeSpan(limit)}`,
      "--property=TimeoutStopSec=10s",
      ...properties.map((property) => `--property=${property}`),
      ...Object.entries(record?.environment ?? {}).map(([name, value]) => `--setenv=${name}=${value}`),
    ];
    const words = [record?.launcher ?? launcher, "-C", bot.root, ...args];
    return createTransient(bot, purpose, options, ["/bin/sh", ...words.map(transientArgument)]);
  } catch (error) {
    return messageOf(error);
  }
}

/** Has an escalation script send what is due from a unit of its own. Gives the error. */
export function startSenderUnit(bot: Bot, script: string): string | undefined {
  const limit = bot.settings.scripts.timeout_seconds * SECOND + 2 * MINUTE;
  return startTransient(bot, "send", ["send", "--", script], limit, [LEAVE_CHILDREN_RUNNING]);
}

/** Makes a uniquely named unit that is marked as this checkout's and vanishes when it ends. Gives the error. */
export function createTransient(bot: Bot, purpose: string, options: string[], command: string[]): string | undefined {
  if (bot.readOnly) return undefined;
  if (!installation.read(bot)) return NOT_INSTALLED;
  const stem = unitPrefix(bot.settings.name) + purpose;
  const result = systemdRun([
    `--unit=${stem}-${Math.random().toString(16).slice(2, 10)}`,
    `--description=opsbot ${bot.settings.name}: ${purpose} ${markerFor(bot.root)}`,
    `--property=SyslogIdentifier=${stem}`,
    "--collect",
    ...options,
    "--",
    ...command,
  ]);
  if (installation.read(bot)) return result.ok ? undefined : result.error;
  // An uninstall came in between, and may have looked before this unit was there.
  stopTransients([bot.root]);
  return NOT_INSTALLED;
}

export interface Transient {
  name: string;
  text: string;
  /** False for a file that a killed manager left behind. */
  loaded: boolean;
}

/** The transient units of these checkouts, from the files that the manager keeps for them. It starts no process. */
export function transientsOf(roots: readonly string[]): Transient[] {
  const manager = join(runtimeFolder(), "systemd");
  const written = (path: string) => statIfPresent(join(manager, path))?.mtimeMs;
  const markers = roots.map(markerFor);
  return listFolder(join(manager, "transient")).flatMap((name) => {
    if (!/^opsbot-.*\.(service|timer)$/.test(name)) return [];
    const text = readText(join(manager, "transient", name)) ?? "";
    const description = /^Description=.*$/m.exec(text)?.[0] ?? "";
    if (!markers.some((marker) => description.endsWith(marker))) return [];
    return { name, text, loaded: (written(`transient/${name}`) ?? 0) >= (written("private") ?? Infinity) };
  });
}

/** It looks again after each round, since a unit may start another while it is being stopped. */
export function stopTransients(roots: readonly string[]): void {
  const stopped = new Set<string>();
  for (;;) {
    const names = transientsOf(roots).flatMap(({ name }) => (stopped.has(name) ? [] : name));
    if (names.length === 0) return;
    // systemctl complains of each unit that has ended meanwhile, and still stops the others.
    systemctl(["stop", "--", ...names], MINUTE);
    for (const name of names) stopped.add(name);
  }
}

/** A transient unit can hold no comment, so its description says whose it is. */
function markerFor(root: string): string {
  return `(checkout ${shortHash(root)})`;
}
