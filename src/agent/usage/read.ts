import { statSync } from "node:fs";
import type { UsageRow } from "../../clients/client.ts";
import { CLIENTS } from "../../clients/index.ts";
import { totalOf } from "../../clients/tokens.ts";
import { type Cursor, cursorAt, cursorHolds } from "../../clients/transcript.ts";
import { decode } from "../../system/decode.ts";
import { messageOf } from "../../system/fault.ts";
import { statIfPresent } from "../../system/files/files.ts";
import { linesFrom } from "../../system/files/lines-from.ts";
import { parseJson } from "../../system/json.ts";
import { DAY } from "../../system/time.ts";
import type { Message, Source } from "./tally.ts";

export interface News {
  source: Source;
  messages: Message[];
  /** The times of answers whose tokens the client did not give. */
  uncounted: number[];
  /** Why some of it could not be read. */
  fault?: string;
}

/**
 * What a transcript and those of its subagents have gained. Messages up to `forgotten` have been counted, and a
 * subagent that has been silent since `latest` has nothing new.
 */
export function readNews(before: Source, forgotten: number, latest: number): News {
  const source: Source = { ...before, cursors: {} };
  const news: News = { source, messages: [], uncounted: [] };
  const attempt = <T>(step: () => T): T | undefined => {
    try {
      return step();
    } catch (error) {
      news.fault ??= `a transcript cannot be read: ${messageOf(error)}`;
      return undefined;
    }
  };
  const since = Math.max(0, latest - DAY);
  const isActive = (path: string) => (statIfPresent(path)?.mtimeMs ?? -1) >= since;
  const subagents = attempt(() => CLIENTS[source.client].usage.subagentFiles(source.path, since)) ?? [];

  for (const path of new Set([source.path, ...Object.keys(before.cursors), ...subagents])) {
    const isMain = path === source.path;
    if (!isMain && attempt(() => isActive(path)) === false) continue;
    const read = attempt(() => readRows(source, path, before.cursors[path]));
    const cursor = read?.cursor ?? before.cursors[path];
    if (cursor) source.cursors[path] = cursor;
    // A file that is read from its start may be a fork, or one that has been read before.
    const from = read?.fromStart ? Math.max(source.from, forgotten + 1) : 0;
    for (const row of read?.rows ?? []) {
      if (row.type === "message" && row.at >= from) news.messages.push(row);
      if (row.type === "uncounted" && row.at >= from) news.uncounted.push(row.at);
      if (isMain && row.type === "context") source.context = row.size;
      // The row of a failed request has counts of zero.
      if (isMain && row.type === "message" && totalOf(row.tokens) > 0) {
        source.context = totalOf(row.tokens);
        source.hasCounts = true;
      }
    }
  }
  if (source.context && !source.hasCounts)
    news.fault ??= "this version of the client does not give each answer's tokens";
  return news;
}

function readRows(
  { client }: Source,
  path: string,
  cursor: Cursor | undefined,
): { rows: UsageRow[]; cursor: Cursor; fromStart: boolean } {
  if (!statSync(path).isFile()) throw new Error(`${path} is not a file`);
  const format = CLIENTS[client].usage;
  const offset = cursor && cursorHolds(path, cursor) ? cursor.offset : 0;
  const rows: UsageRow[] = [];
  let reached = offset;
  let isJson = offset > 0;
  for (const { end, bytes } of linesFrom(path, offset)) {
    reached = end;
    if (isJson && !format.signs.some((sign) => bytes.includes(sign))) continue;
    const parsed = parseJson(decode(bytes));
    isJson ||= parsed !== undefined;
    const row = format.usageOf(parsed);
    if (row) rows.push(row);
  }
  if (reached > 0 && !isJson) throw new Error(`${path} holds no JSON`);
  return { rows, cursor: cursorAt(path, reached), fromStart: offset === 0 };
}
