import { accessSync, constants, lstatSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../system/files/files.ts";
import { shortHash } from "../system/short-hash.ts";

/** Each point of the lifecycle, by its `$OPSBOT_HOOK` name, and its folder under `opsbot.d/`. */
export const POINTS = {
  heartbeat: "heartbeat.d",
  monitor: "monitor.d",
  "cycle.begin": "cycle.d/begin",
  "cycle.end": "cycle.d/end",
  wake: "wake.d",
  escalate: "escalate.d",
  action: "action.d",
} as const;

export type Point = keyof typeof POINTS;

export interface Script {
  point: Point;
  name: string;
  path: string;
  /** Where it leads, when it is a link. */
  source?: string;
  /** Why it does not run. */
  skipped?: string;
}

export function pointFolder(root: string, point: Point): string {
  return join(root, "opsbot.d", POINTS[point]);
}

/** Where a checkout's last good channels are, under `$XDG_STATE_HOME`. It is laid out like a checkout. */
export function keptChannelsName({ root }: { root: string }): string {
  return `opsbot/channels/${shortHash(root)}`;
}

/** The scripts that run at a point, in order. */
export function scriptsAt(root: string, point: Point): Script[] {
  return entriesAt(root, point).filter((script) => !script.skipped);
}

/** Everything in a point's folder, in byte order, with what is skipped. */
export function entriesAt(root: string, point: Point): Script[] {
  const folder = pointFolder(root, point);
  return listFolder(folder)
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map((name) => ({ point, name, path: join(folder, name), ...inspect(name, join(folder, name)) }));
}

/** Splits the name of a file in `monitor.d/`: `NAME` for a watcher, `NAME@span` for a probe. It checks neither part. */
export function parseMonitorFile(file: string): { name: string; span?: string } {
  const [name = "", span] = file.split(/@(.*)/s);
  return { name, span };
}

/** Why a file of this name is never a script, if it is not. */
export function skippedByName(name: string): string | undefined {
  if (name.startsWith(".")) return "dotfile";
  return /(~|\.orig|\.bak|\.swp)$/.test(name) ? "editor or merge leftover" : undefined;
}

function inspect(name: string, path: string): Pick<Script, "source" | "skipped"> {
  const skipped = skippedByName(name);
  if (skipped) return { skipped };
  let source: string | undefined;
  try {
    if (lstatSync(path).isSymbolicLink()) source = realpathSync(path);
    const stats = statSync(path);
    if (!stats.isFile()) return { source, skipped: stats.isDirectory() ? "folder" : "not a regular file" };
  } catch {
    return { skipped: "broken link" };
  }
  try {
    accessSync(path, constants.X_OK);
    return { source };
  } catch {
    return { source, skipped: "not executable" };
  }
}
