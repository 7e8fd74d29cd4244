import { messageOf } from "../system/fault.ts";
import { readText, removeFile, replaceFile } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { oneLine } from "../system/text.ts";
import { parseTime, stamp, TIME_EXAMPLE } from "../system/time.ts";
import { LEDGER, ledgerPath } from "./files.ts";
import { isTreeBusy, waitingPath } from "./in-tree/waiting.ts";

/** The time up to which every input has been read. `time` is null when there is none, or it cannot be read. */
export function readWatermark(repo: Repo): { time: number | null; fault?: string } {
  const unreadable = (cause: string) => ({
    time: null,
    fault: `${LEDGER.watermark} ${cause}; write a time such as ${TIME_EXAMPLE} in it, or remove it`,
  });
  try {
    const text = (
      readText(waitingPath(repo, LEDGER.watermark)) ?? readText(ledgerPath(repo, LEDGER.watermark))
    )?.trim();
    if (!text) return { time: null };
    const time = parseTime(text);
    return time === undefined ? unreadable(`holds "${oneLine(text, 40)}", which is not a time with a zone`) : { time };
  } catch (error) {
    return unreadable(`cannot be read (${messageOf(error)})`);
  }
}

export function writeWatermark(repo: Repo, time: number | null): void {
  const waiting = waitingPath(repo, LEDGER.watermark);
  const path = isTreeBusy(repo) ? waiting : ledgerPath(repo, LEDGER.watermark);
  if (time === null) removeFile(path);
  else replaceFile(path, `${stamp(time)}\n`);
  if (path !== waiting) removeFile(waiting);
}
