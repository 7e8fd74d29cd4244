import { existsSync } from "node:fs";
import { join } from "node:path";
import { Fault } from "../system/fault.ts";
import { listFolder, readText, removeFile, replaceFile, statIfPresent } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";

/** The items of one `emit`. Its file name says whose and how many they are, so that it can wait unread. */
export interface Deposit {
  name: string;
  at: number;
  /** The script that emitted them, if one did. */
  emitter?: string;
  /** Missing from the names that earlier versions wrote. */
  items?: number;
}

/** What one emitter may have waiting. Each has its own limit, so that a flood shuts nobody else out. */
const MAX_BYTES = 1 << 30;
const NAME = /^[^+]*(?:\+(\d+)\+(.*))?\.ndjson$/;

// Each deposit is a file of its own, so writers need no lock and a killed one leaves no half line.
const folderOf = (repo: Repo) => join(repo.stateDir, "inbox");

export function deposit(repo: Repo, lines: readonly string[], script = ""): void {
  const emitter = script.replace(/[^\p{L}\p{N}_@.-]/gu, "_").replace(/(?<=^.{48}).*/u, "");
  const text = `${lines.join("\n")}\n`;
  if (bytesFrom(repo, emitter) + Buffer.byteLength(text) > MAX_BYTES) {
    throw new Fault(
      "refused",
      `Nothing was stored: the items that wait${emitter && ` from ${emitter}`} would pass the limit of 1 GiB. ` +
        `Emit again once the loop has caught up, or discard files in ${folderOf(repo)}.`,
    );
  }
  const order = `${String(repo.now()).padStart(14, "0")}-${process.hrtime.bigint().toString().padStart(20, "0")}`;
  replaceFile(join(folderOf(repo), `${order}-${process.pid}+${lines.length}+${emitter}.ndjson`), text);
}

/** Whether anything has ever been deposited. */
export function hasInbox(repo: Repo): boolean {
  return existsSync(folderOf(repo));
}

/** The deposits, oldest first. */
export function deposits(repo: Repo): Deposit[] {
  return listFolder(folderOf(repo))
    .sort()
    .flatMap((name) => {
      const [found, items, emitter] = NAME.exec(name) ?? [];
      return found
        ? {
            name,
            at: Number.parseInt(name, 10) || 0,
            emitter: emitter || undefined,
            items: items ? Number(items) : undefined,
          }
        : [];
    });
}

export function readDeposit(repo: Repo, name: string): string {
  return readText(join(folderOf(repo), name)) ?? "";
}

export function removeDeposits(repo: Repo, names: readonly string[]): void {
  for (const name of names) removeFile(join(folderOf(repo), name));
}

function bytesFrom(repo: Repo, emitter: string): number {
  return deposits(repo)
    .filter((each) => (each.emitter ?? "") === emitter)
    .reduce((sum, { name }) => sum + (statIfPresent(join(folderOf(repo), name))?.size ?? 0), 0);
}
