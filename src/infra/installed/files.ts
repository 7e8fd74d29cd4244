import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { configHome } from "../../system/files/folders.ts";
import { managerUnitFolder } from "../../system/systemd/systemctl.ts";
import { isSameFolder, type Marker, readUnitFiles } from "../../system/systemd/unit-files.ts";
import { execArgument } from "../plan/escape.ts";

/** The bots that have units for this user, by name. */
export function installedBots(folder = findUnitFolder().folder): { name: string; root: string; units: string[] }[] {
  const bots = new Map<string, { name: string; root: string; units: string[] }>();
  for (const { name, marker } of readUnitFiles(folder).values()) {
    if (!marker) continue;
    const key = `${marker.bot} ${marker.root}`;
    bots.set(key, { name: marker.bot, root: marker.root, units: [...(bots.get(key)?.units ?? []), name] });
  }
  return [...bots.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** For what only reads files, and so must work without systemd. */
export function findUnitFolder(fallback = join(configHome(), "systemd/user")): { folder: string; reachable: boolean } {
  try {
    return { folder: managerUnitFolder(), reachable: true };
  } catch {
    return { folder: fallback, reachable: false };
  }
}

/** Whether the checkout that installed a unit has been moved or deleted. */
export function isAbandoned(marker: Marker): boolean {
  try {
    const find = (name: string) => statSync(join(marker.root, name), { throwIfNoEntry: false });
    // A job that ran during the move may have made the state folder again, in the old place.
    return !find(".git")?.isFile() && !find(".git/HEAD");
  } catch {
    return false;
  }
}

/** Whether an unmarked service runs in `root`, names it, or runs one of its scripts. */
export function pointsAt(text: string, root: string): boolean {
  const settings = text
    .replace(/^\s*[#;].*$/gm, "")
    .replace(/%[%h]/g, (specifier) => (specifier === "%h" ? homedir() : "%"));
  const workingFolder = /^\s*WorkingDirectory\s*=\s*-?(\/.*?)\s*$/m.exec(settings)?.[1];
  if (workingFolder && isSameFolder(workingFolder, root)) return true;

  const commands = settings.match(/^\s*(ExecStart|Environment)\s*=.*$/gm)?.join("\n") ?? "";
  const escaped = execArgument(root).replace(/^"|"$/g, "").replaceAll("%%", "%");
  const literal = (spelling: string) => spelling.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const path = `(?:${literal(root)}|${literal(escaped)})(?:/|/opsbot\\.d/.*)?`;
  // Inside quotes a space does not end the path: "/srv/bot two" is not /srv/bot.
  return new RegExp(`(?:(["'])(?:\\w+=)?${path}\\1|(?:^\\w+=| )(?:\\w+=)?${path}(?: |$))`, "m").test(commands);
}
