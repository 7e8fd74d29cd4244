import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { linesBackwards, listFolder, readStart, statIfPresent } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { LEDGER, ledgerPath } from "../files.ts";

/** The cycle log's lines, newest first, through the archive. */
export function* logBackwards(repo: Repo): Generator<string> {
  yield* linesBackwards(ledgerPath(repo, LEDGER.cycleLog));
  for (const path of archives(repo).reverse()) yield* linesBackwards(path);
}

/** Where the next roll goes. That is over the file of an unfinished one, whose lines are still in the log. */
export function nextArchive(repo: Repo): string {
  const last = Number(/(\d+)\.jsonl$/.exec(archives(repo).at(-1) ?? "")?.[1] ?? 0);
  return join(ledgerPath(repo, LEDGER.archive), `cycle-${String(last + 1).padStart(6, "0")}.jsonl`);
}

/** The files of the finished rolls, oldest first. */
function archives(repo: Repo): string[] {
  const paths = listFolder(ledgerPath(repo, LEDGER.archive))
    .filter((name) => /^cycle-\d+\.jsonl$/.test(name))
    .sort()
    .map((name) => join(ledgerPath(repo, LEDGER.archive), name));
  const newest = paths.at(-1);
  return newest && startsWithFile(ledgerPath(repo, LEDGER.cycleLog), newest) ? paths.slice(0, -1) : paths;
}

function startsWithFile(path: string, prefixPath: string): boolean {
  const { size } = statSync(prefixPath);
  return (statIfPresent(path)?.size ?? -1) >= size && readStart(path, size).equals(readFileSync(prefixPath));
}
