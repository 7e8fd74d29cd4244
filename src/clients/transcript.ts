import * as fs from "node:fs";
import { CLIENT_NAMES, type ClientName } from "../settings/names.ts";
import { decode } from "../system/decode.ts";
import { Fault } from "../system/fault.ts";
import { ifPresent, linesBackwards, withFile } from "../system/files/files.ts";
import { linesFrom } from "../system/files/lines-from.ts";
import { parseJson } from "../system/json.ts";
import { shortHash } from "../system/short-hash.ts";
import type { TranscriptEvent } from "./client.ts";
import type { Ending } from "./endings.ts";
import { CLIENTS } from "./index.ts";

/** A place between two rows. The `mark` names the bytes before it, and so tells the same file from another. */
export interface Cursor {
  offset: number;
  mark: string;
}

const MARKED_BYTES = 512;
const OPENING_ROWS = 200;
/** A turn whose ending is not among this many last rows has gone on. */
const CLOSING_ROWS = 100;

/**
 * Each whole row from `offset` on, with the bytes that it spans. A transcript that is not there yet has none, and
 * another session's row has no events.
 */
export function* readTranscript(
  client: ClientName,
  path: string,
  offset: number,
): Generator<{ start: number; end: number; events: TranscriptEvent[] }> {
  if (!isThere(path)) return;
  const format = CLIENTS[client].transcript;
  const older = format.older?.isUsedIn(openingRows(path)) ? format.older : undefined;
  const { signs, eventsOf } = older ?? format;
  const own = identifyTranscript(path);
  for (const { start, end, bytes } of linesFrom(path, offset)) {
    const row = signs.some((sign) => bytes.includes(sign)) ? parseJson(decode(bytes)) : undefined;
    const owner = row === undefined ? undefined : format.ownerOf(row);
    const isForeign = own && owner && owner !== own.session && owner !== own.parent;
    if (isForeign && older)
      throw new Fault("refused", `${path} holds a second session, whose rows cannot be told apart.`);
    yield { start, end, events: row === undefined || isForeign ? [] : eventsOf(row) };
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

/** Whose transcript this is, by its own rows and not by its name. A subagent's gives undefined. */
export function identifyTranscript(
  path: string,
): { client: ClientName; session: string; cwd: string; parent?: string } | undefined {
  if (!isThere(path)) return undefined;
  for (const row of openingRows(path)) {
    for (const client of CLIENT_NAMES) {
      const origin = CLIENTS[client].transcript.originOf(row);
      if (origin) return { client, ...origin };
    }
  }
  return undefined;
}

function* openingRows(path: string): Generator {
  let rows = 0;
  for (const { bytes } of linesFrom(path, 0)) {
    yield parseJson(decode(bytes));
    if (++rows === OPENING_ROWS) return;
  }
}

/** The last ending recorded at or after `since`. */
export function lastEnding(client: ClientName, path: string, since: number): Ending | undefined {
  let rows = 0;
  for (const line of linesBackwards(path)) {
    if (++rows > CLOSING_ROWS) break;
    const ending = CLIENTS[client].transcript.endingOf(line);
    if (ending) return ending.at >= since ? ending : undefined;
    // The model has answered since, as it does after a compaction.
    if (line.includes('"type":"assistant"')) break;
  }
  return undefined;
}

/** Opening a pipe would wait for ever. */
function isThere(path: string): boolean {
  const stats = ifPresent(() => fs.statSync(path));
  if (stats && !stats.isFile()) throw new Fault("unusable", `${path} is not a file, so it cannot be a transcript.`);
  return stats !== undefined;
}
