import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { listFolder, readText } from "../files/files.ts";
import { parseJson } from "../json.ts";

const schema = z.object({
  bot: z.string(),
  root: z.string(),
  launcher: z.string(),
  /** A watcher's script. A change to the script is thereby a change to the unit. */
  digest: z.optional(z.string()),
});

/** The comment in a unit that says whose it is. */
export type Marker = z.output<typeof schema>;

const PREFIX = "# opsbot-core: ";

export function markerLine(marker: Marker): string {
  return PREFIX + JSON.stringify(marker);
}

function markerIn(text: string): Marker | undefined {
  const line = text.split("\n").find((each) => each.startsWith(PREFIX));
  return line === undefined ? undefined : schema.safeParse(parseJson(line.slice(PREFIX.length))).data;
}

export interface UnitFile {
  name: string;
  text: string;
  marker?: Marker;
}

/** Every unit file with a name like ours, whoever owns it. */
export function readUnitFiles(folder: string): Map<string, UnitFile> {
  const files = new Map<string, UnitFile>();
  for (const name of listFolder(folder).sort()) {
    const path = join(folder, name);
    if (!/^opsbot-[\w.-]+\.(service|timer|path)$/.test(name)) continue;
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    const text = readText(path);
    if (text !== undefined) files.set(name, { name, text, marker: markerIn(text) });
  }
  return files;
}

export function isSameFolder(path: string, root: string): boolean {
  return path === root || (existsSync(path) && realpathSync(path) === root);
}
