import * as fs from "node:fs";
import { CLIENTS, type Client } from "../agent/hooks/input.ts";
import { Fault } from "../system/fault.ts";
import { ifPresent, withFile } from "../system/files/files.ts";
import { linesFrom } from "../system/files/lines-from.ts";
import { parseJson, shortHash } from "../system/text.ts";
import { claudeFormat } from "./claude/transcript.ts";
import { codexFormat } from "./codex/transcript.ts";
import type { TranscriptEvent, TranscriptFormat } from "./transcript-format.ts";

/** A place between two rows. The `mark` names the bytes before it, and so tells the same file from another. */
export interface Cursor {
  offset: number;
  mark: string;
}

const FORMATS: Record<Client, TranscriptFormat> = { claude: claudeFormat, codex: codexFormat };
const MARKED_BYTES = 512;
const OPENING_ROWS = 200;

/** Each whole row from `offset` on, with the bytes that it spans. A transcript that is not there yet has none. */
export function* readTranscript(
  client: Client,
  path: string,
  offset: number,
): Generator<{ start: number; end: number; events: TranscriptEvent[] }> {
  if (!isThere(path)) return;
  const format = FORMATS[client];
  for (const { start, end, bytes } of linesFrom(path, offset)) {
    const telling = format.signs.some((sign) => bytes.includes(sign));
    yield { start, end, events: telling ? format.eventsOf(jsonOf(bytes)) : [] };
  }
}

export function cursorAt(path: string, offset: number): Cursor {
  if (offset === 0 || !isThere(path)) return { offset, mark: "" };
  const bytes = Buffer.alloc(Math.min(offset, MARKED_BYTES));
  withFile(path, "r", (fd) => fs.readSync(fd, bytes, 0, bytes.length, offset - bytes.length));
  return { offset, mark: shortHash(bytes.toString("latin1")) };
}

/** False once the transcript has shrunk or been replaced, when it must be read from its start. */
export function cursorHolds(path: string, { offset, mark }: Cursor): boolean {
  return cursorAt(path, offset).mark === mark;
}

/** Whose transcript this is, by its own rows and not by its name. A subagent's is nobody's. */
export function identifyTranscript(path: string): { client: Client; session: string; cwd: string } | undefined {
  if (!isThere(path)) return undefined;
  let rows = 0;
  for (const { bytes } of linesFrom(path, 0)) {
    const row = jsonOf(bytes);
    for (const client of CLIENTS) {
      const origin = FORMATS[client].originOf(row);
      if (origin) return { client, ...origin };
    }
    if (++rows === OPENING_ROWS) break;
  }
  return undefined;
}

/** Opening a pipe would wait for ever. */
function isThere(path: string): boolean {
  const stats = ifPresent(() => fs.statSync(path));
  if (stats && !stats.isFile()) throw new Fault("unusable", `${path} is not a file, so it cannot be a transcript.`);
  return stats !== undefined;
}

function jsonOf(bytes: Buffer): unknown {
  // Trimming also takes a byte-order mark.
  return parseJson(bytes.toString().trimStart());
}
