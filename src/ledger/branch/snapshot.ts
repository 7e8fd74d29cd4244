import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readItems } from "../../state/items.ts";
import { decode } from "../../system/decode.ts";
import { listFolder, statIfPresent } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import type { Repo } from "../../system/git/repo.ts";
import { shortHash } from "../../system/short-hash.ts";
import { linesOf } from "../../system/text.ts";
import { LEDGER } from "../files.ts";
import { liveRoot } from "./live.ts";

/** The live copy, as the state branch is to hold it. */
export interface Snapshot {
  /** By path, a text that changes whenever the content does. */
  versions: Record<string, string>;
  content(path: string): Buffer;
}

const CYCLE_LOGS = /^logs\/(cycle|archive\/cycle-\d+)\.jsonl$/;
const REASON = /,"reason":"(?:[^"\\\n]|\\.)*"/g;

/**
 * Two things are left out. The keys of unfinished items: their text stays on this host, so a restored bot must hear
 * of them from their source again. And each wake's reason, in which a monitor may have quoted an item.
 */
export function takeSnapshot(repo: Repo): Snapshot {
  const unfinished = new Set(readItems(repo).flatMap(({ key, keys }) => keys ?? key));
  const versions = Object.fromEntries(versionsBelow(repo, LEDGER.folder));
  if (versions[LEDGER.seen]) versions[LEDGER.seen] += ` ${shortHash([...unfinished].join("\n"))}`;
  return {
    versions,
    content(path) {
      const bytes = readFileSync(join(liveRoot(repo), path));
      if (CYCLE_LOGS.test(path)) return Buffer.from(decode(bytes).replace(REASON, ""));
      if (path !== LEDGER.seen || unfinished.size === 0) return bytes;
      const handled = linesOf(decode(bytes)).filter((key) => !unfinished.has(key));
      return Buffer.from(handled.map((key) => `${key}\n`).join(""));
    },
  };
}

/** Leaves out what the bot's scripts keep in `logs/` and git is told to ignore. Our own files are never ignored. */
export function withoutIgnored(repo: Repo, paths: readonly string[]): string[] {
  const ours: string[] = [LEDGER.outages, LEDGER.seen, LEDGER.watermark];
  const others = paths.filter((path) => !ours.includes(path) && !CYCLE_LOGS.test(path));
  if (others.length === 0) return [...paths];
  const { stdout } = git(repo.root, ["check-ignore", "--no-index", "-z", "--stdin"], { input: others.join("\0") });
  const ignored = new Set(stdout.split("\0"));
  return paths.filter((path) => !ignored.has(path));
}

function versionsBelow(repo: Repo, path: string): [string, string][] {
  const onDisk = join(liveRoot(repo), path);
  const stats = statIfPresent(onDisk);
  if (stats?.isFile()) return [[path, `${stats.ino} ${stats.size} ${stats.mtimeMs}`]];
  return listFolder(onDisk)
    .filter((name) => !/^\.git$|^\.opsbot-.*\.tmp$/.test(name))
    .flatMap((name) => versionsBelow(repo, `${path}/${name}`));
}
