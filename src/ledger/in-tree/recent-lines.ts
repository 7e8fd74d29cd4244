// An old branch, a reset or a stopped rebase winds the cycle log back with the rest of the tree. This host keeps a copy
// of its latest lines, so that the loop does not seem to have stopped.
import { join } from "node:path";
import * as z from "zod/mini";
import { storedTime } from "../../state/stored-time.ts";
import { linesBackwards, readText, replaceFile } from "../../system/files/files.ts";
import { isDiskFault } from "../../system/files/memory-fallback.ts";
import { git } from "../../system/git/git.ts";
import type { Repo } from "../../system/git/repo.ts";
import { parseJson } from "../../system/json.ts";
import { linesOf } from "../../system/text.ts";
import { DAY, stamp } from "../../system/time.ts";
import { stateBranch } from "../branch/live.ts";
import { LEDGER, ledgerPath } from "../files.ts";

const KEPT = 20;
/** This much of a line tells it from others, and fits in an argument. */
const LINE_START = 80;

const lineSchema = z.object({ at: storedTime, by: z.catch(z.string(), "agent") });
const parse = (line: string) => lineSchema.safeParse(parseJson(line)).data;

/** Keeps a copy of a line of the cycle log. Gives a function that takes it out again. */
export function rememberLine(repo: Repo, line: string): () => void {
  if (stateBranch(repo)) return () => {};
  const before = read(repo);
  const lines = [...before, line];
  // Checks by hand must not push out the last sign of the agent.
  const lastCycle = lines.findLastIndex((each) => parse(each)?.by === "agent");
  write(
    repo,
    lines.filter((_, index) => index === lastCycle || index >= lines.length - KEPT),
  );
  return () => write(repo, before);
}

/** The latest lines that this host logged and the checkout has been wound back from, newest first. */
export function woundBackLines(repo: Repo): string[] {
  const lines = stateBranch(repo) ? [] : read(repo);
  if (lines.length === 0) return [];
  const [newest = ""] = linesBackwards(ledgerPath(repo, LEDGER.cycleLog), 1);
  const newestAt = parse(newest)?.at ?? 0;
  const missing = lines.slice(lines.lastIndexOf(newest) + 1).filter((line) => (parse(line)?.at ?? -1) >= newestAt);
  const latest = missing.at(-1);
  return latest === undefined || wasEditedOut(repo, latest) ? [] : missing.reverse();
}

/** A line that HEAD's history has and the log lacks was taken out by someone, and the log is believed. */
function wasEditedOut(repo: Repo, line: string): boolean {
  const since = stamp((parse(line)?.at ?? 0) - DAY);
  const search = ["log", "-1", "--format=%H", "--no-follow", `--since=${since}`, `-S${line.slice(0, LINE_START)}`];
  return git(repo.root, [...search, "HEAD", "--", LEDGER.cycleLog]).stdout !== "";
}

const pathOf = (repo: Repo) => join(repo.stateDir, "recent-cycles.jsonl");

function read(repo: Repo): string[] {
  return linesOf(readText(pathOf(repo)) ?? "");
}

function write(repo: Repo, lines: readonly string[]): void {
  try {
    replaceFile(pathOf(repo), lines.map((line) => `${line}\n`).join(""));
  } catch (error) {
    // A disk may have room for the line and none for its copy.
    if (!isDiskFault(error)) throw error;
  }
}
