import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readText, removeFile, replaceFile } from "../system/files.ts";
import type { Repo } from "../system/repo.ts";

// Each deposit is a file of its own, so writers need no lock and a killed one leaves no half line.
const folderOf = (repo: Repo) => join(repo.stateDir, "inbox");

export function deposit(repo: Repo, lines: readonly string[]): void {
  const order = `${String(repo.now()).padStart(14, "0")}-${process.hrtime.bigint().toString().padStart(20, "0")}`;
  replaceFile(join(folderOf(repo), `${order}-${process.pid}.ndjson`), `${lines.join("\n")}\n`);
}

/** Whether anything has ever been deposited. */
export function hasInbox(repo: Repo): boolean {
  return existsSync(folderOf(repo));
}

/** The deposits, oldest first. Each is read only when the caller gets to it. */
export function* deposits(repo: Repo): Generator<{ name: string; text: string }> {
  for (const name of listFolder(folderOf(repo)).sort()) {
    if (name.endsWith(".ndjson")) yield { name, text: readText(join(folderOf(repo), name)) ?? "" };
  }
}

export function removeDeposits(repo: Repo, names: readonly string[]): void {
  for (const name of names) removeFile(join(folderOf(repo), name));
}
