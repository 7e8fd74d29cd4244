import { statSync } from "node:fs";
import { join } from "node:path";
import { lastDrill } from "../../alerts/last-drill.ts";
import { alerts } from "../../state/alerts.ts";
import { chatFile } from "../../state/chat.ts";
import { installation } from "../../state/installation.ts";
import { itemsFile } from "../../state/items.ts";
import { latestPause } from "../../state/pause.ts";
import { progress } from "../../state/progress.ts";
import { sessions } from "../../state/sessions.ts";
import { DAMAGED, withState } from "../../state/store/state-file.ts";
import { wakesFile } from "../../state/wakes.ts";
import { listFolder } from "../../system/files/files.ts";
import { isDiskFault } from "../../system/files/memory-fallback.ts";
import type { Repo } from "../../system/git/repo.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { lostMessage, nudges, restarts } from "../nudge/records.ts";

export interface Damage {
  /** Which files, and what became of each. */
  detail: string;
  advice: string;
}

interface Mendable<T> {
  name: string;
  inspect(repo: Repo): { value: T; found: string };
  write(repo: Repo, value: T): void;
}

/** The files that may go unwritten for long. Any other is whole again at its owner's next run. */
const FILES: Mendable<unknown>[] = [
  itemsFile,
  alerts,
  wakesFile,
  latestPause,
  installation,
  progress,
  sessions,
  nudges,
  lostMessage,
  restarts,
  lastDrill,
  chatFile,
];

/** Where the core and the bundled monitors keep their files, below the state folder. */
const FOLDERS = ["", "monitors", "tests"];

/** Rewrites each damaged or deleted file with what is left of it, and gives the damage that nobody has cleared yet. */
export async function mendState(repo: Repo): Promise<Damage | undefined> {
  const damaged = new Map<string, string>();
  for (const file of FILES) {
    const { found } = file.inspect(repo);
    if (found !== "damaged" && found !== "deleted") continue;
    damaged.set(file.name, found);
    await withState(repo, () => file.write(repo, file.inspect(repo).value)).catch((error: unknown) => {
      if (!isDiskFault(error)) throw error;
    });
  }
  for (const copy of damagedCopies(repo)) {
    const isEmpty = statSync(join(repo.stateDir, copy), { throwIfNoEntry: false })?.size === 0;
    damaged.set(copy.slice(0, -DAMAGED.length), isEmpty ? "deleted or emptied" : "damaged");
  }
  if (damaged.size === 0) return undefined;
  const copies = [...damaged.keys()].map((name) => shellQuote(join(repo.stateDir, name + DAMAGED)));
  return {
    detail: `${[...damaged].map(([name, how]) => `${name} was ${how}`).join(", ")}; items, messages or a pause may be lost`,
    advice: `See whether anything must be done again, then clear this with: rm -f ${copies.join(" ")}`,
  };
}

function damagedCopies({ stateDir }: Repo): string[] {
  const files = FOLDERS.flatMap((folder) => listFolder(join(stateDir, folder)).map((name) => join(folder, name)));
  return files.filter((name) => name.endsWith(DAMAGED)).sort();
}
