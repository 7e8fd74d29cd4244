import { join } from "node:path";
import type { Bot } from "../state/bot/open.ts";
import type { Repo } from "../system/git/repo.ts";
import { liveRoot, stateBranch } from "./branch/live.ts";

/** The ledger's folders and files, by the paths that git and our messages give them. */
export const LEDGER = {
  folder: "logs",
  cycleLog: "logs/cycle.jsonl",
  archive: "logs/archive",
  outages: "logs/outages.jsonl",
  intake: "logs/intake",
  seen: "logs/intake/seen",
  watermark: "logs/intake/watermark",
} as const;

/** The record itself. Anything else in the folder is a script's own. */
export const OUR_FILES = [LEDGER.cycleLog, LEDGER.archive, LEDGER.outages, LEDGER.seen, LEDGER.watermark];

/** Where one of them is on disk. */
export function ledgerPath(repo: Repo | Bot, name: (typeof LEDGER)[keyof typeof LEDGER]): string {
  return join(stateBranch(repo) ? liveRoot(repo) : repo.root, name);
}
