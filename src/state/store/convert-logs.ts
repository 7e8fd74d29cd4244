import { readSync, statSync } from "node:fs";
import { join } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { ifPresent, listFolder, readText, replaceFile, withFile } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { withState } from "./state-file.ts";

/** Format 1 allowed logs in UTF-16. They are appended to and read from the end, which only works in UTF-8. */
export async function convertLogsToUtf8(repo: Repo): Promise<void> {
  const logs = join(repo.root, "logs");
  const archives = listFolder(join(logs, "archive")).filter((name) => /^cycle-\d+\.jsonl$/.test(name));
  for (const name of ["cycle.jsonl", "outages.jsonl", "intake/seen", ...archives.map((each) => `archive/${each}`)]) {
    const path = join(logs, name);
    if (isUtf16(path)) await withState(repo, () => isUtf16(path) && replaceFile(path, readText(path) ?? ""));
  }
}

function isUtf16(path: string): boolean {
  const start = Buffer.alloc(2);
  if (ifPresent(() => statSync(path))?.isFile()) withFile(path, "r", (fd) => readSync(fd, start));
  return getBOMEncoding(start) !== null;
}
