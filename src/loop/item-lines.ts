import { parseJson } from "../system/text.ts";

/** An item as a heartbeat reports it. */
export interface Report {
  key: string;
  /** All its seen keys, `key` first. */
  keys: string[];
  /** False for one that only records keys. */
  report: boolean;
  fields: Record<string, unknown>;
}

export const MAX_ITEM_BYTES = 1 << 20;
export const MAX_ITEMS = 200_000;

/** Reads NDJSON items, at most `room` of them. A bad line costs only itself; `fault` describes the first. */
export function parseItemLines(text: string, room = MAX_ITEMS): { reports: Report[]; fault?: string } {
  const reports: Report[] = [];
  let fault: string | undefined;
  let bad = 0;
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, end).trim();
    start = end;
    if (!line) continue;
    if (reports.length >= room)
      return { reports, fault: `printed more than the limit of ${MAX_ITEMS} items in a check` };
    const parsed = parseItem(line);
    if (typeof parsed !== "string") reports.push(parsed);
    else {
      fault ??= `line ${number} is malformed: ${parsed}`;
      if (++bad >= 1000) break;
    }
  }
  return { reports, fault: bad > 1 ? `${fault} (and ${bad - 1} more)` : fault };
}

/** The item, or what is wrong with it. */
function parseItem(line: string): Report | string {
  if (Buffer.byteLength(line) > MAX_ITEM_BYTES) return "it is over the limit of 1 MiB for one item";
  const value = parseJson(keepLongNumbers(line));
  if (typeof value !== "object" || value === null || Array.isArray(value)) return "it is not a JSON object";
  const fields = value as Record<string, unknown>;
  if (!isKey(fields.key)) return '"key" must be a non-empty string on one line';
  const extra = fields.keys ?? [];
  if (!Array.isArray(extra) || !extra.every(isKey)) return '"keys" must be a list of non-empty strings on one line';
  const key = asStored(fields.key);
  return { key, keys: [key, ...extra.map(asStored)], report: fields.report !== false, fields };
}

function isKey(value: unknown): value is string {
  return typeof value === "string" && /\S/.test(value) && !/[\n\r]/.test(value) && !value.includes("\0");
}

/** A key as it will read when it comes back from the seen file. */
function asStored(key: string): string {
  return key.trim().replace(/\p{Cs}/gu, "\uFFFD");
}

/** Chat ids overflow a double, and a rounded id names another message. They are kept as strings. */
function keepLongNumbers(line: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(line)) return line;
  return line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}
