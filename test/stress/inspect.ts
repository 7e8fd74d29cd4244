import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, listFolder } from "../../src/system/files/files.ts";

/** Every path under a folder. A survivor of the last kill may be changing it meanwhile. */
export function pathsUnder(folder): string[] {
  return listFolder(folder)
    .map((name) => join(folder, name))
    .flatMap((path) => (/\/objects\/[0-9a-f]{2}$/.test(path) ? [] : [path, ...pathsUnder(path)]));
}

/** The stored files that do not parse, and those that the product found damaged. */
export function unparsable(bot) {
  const paths = [...pathsUnder(bot.path("logs")), ...pathsUnder(bot.path(".git/opsbot"))];
  return [...paths, bot.path(".git/opsbot-cycle.lock")].filter((path) => {
    if (!/\.(json|jsonl|ndjson|damaged)$|cycle\.lock$|\/watermark$/.test(path)) return false;
    const text = ifPresent(() => readFileSync(path, "utf8"));
    if (text === undefined) return false;
    if (path.endsWith("watermark")) return !/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\n$/.test(text);
    const records = /\.(jsonl|ndjson)$/.test(path) ? text.split("\n").filter(Boolean) : [text];
    return path.endsWith(".damaged") || !records.every(parses);
  });
}

/** Drafts, private indexes and git's locks. */
export function litter(folder) {
  return pathsUnder(folder).filter((path) => /\.tmp$|(?<!opsbot-cycle)\.lock$|\/index\.\d+$/.test(path));
}

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
