import { isInteger, parse } from "lossless-json";
import { UNDECODED } from "../../system/decode.ts";
import { isTooDeep, MAX_DEPTH, parseJson } from "../../system/json.ts";
import { oneLine } from "../../system/text.ts";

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

/** Bytes that are not UTF-8 all read alike, so such a key could pass for one that was seen, and its item be dropped. */
export function garbledKeyFault(reports: readonly Report[]): string | undefined {
  const key = reports.flatMap(({ keys }) => keys).find((each) => each.includes(UNDECODED));
  return key && `the key "${oneLine(key, 100)}" is not UTF-8, so it cannot be told from others; print keys as UTF-8`;
}

/** The item, or what is wrong with it. */
function parseItem(line: string): Report | string {
  if (Buffer.byteLength(line) > MAX_ITEM_BYTES) return "it is over the limit of 1 MiB for one item";
  if (isTooDeep(line)) return `it nests deeper than the limit of ${MAX_DEPTH} levels`;
  const value = parseJson(line);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return notAnObject(line);
  const fields = (LONG_NUMBER.test(line) ? parseKeepingLongNumbers(line) : value) as Record<string, unknown>;
  if (!isKey(fields.key)) return '"key" must be a non-empty string on one line';
  const extra = fields.keys ?? [];
  if (!Array.isArray(extra) || !extra.every(isKey)) return '"keys" must be a list of non-empty strings on one line';
  const key = asStored(fields.key);
  return { key, keys: [key, ...extra.map(asStored)], report: fields.report !== false, fields };
}

function notAnObject(line: string): string {
  const slip = SLIPS.find(([sign]) => sign.test(line));
  return `it is not a JSON object${slip ? `; ${slip[1]}` : ""}`;
}

const SLIPS: [RegExp, string][] = [
  [/^\{$/, "print each item on one line, as jq -c does"],
  [/^\[\s*($|[{\]])/, "print a list's items one a line, as jq -c '.[]' does"],
  [/^\{.*\},$/, "remove the comma after it"],
  [/^\{\s*'/, "JSON needs double quotes"],
  [/^\{.*\}\s*\{"/, "end each item with a newline"],
  [/^\p{Cc}\[/u, "turn colour off"],
  [/^\{/, "check its quotes and escapes, or let jq -c write it"],
  [/^/, "send anything but items to stderr"],
];

function isKey(value: unknown): value is string {
  return typeof value === "string" && /\S/.test(value) && !/[\n\r]/.test(value) && !value.includes("\0");
}

/** A key as it will read when it comes back from the seen file. */
function asStored(key: string): string {
  return key.trim().replace(/\p{Cs}/gu, UNDECODED);
}

const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

/** Chat ids overflow a double, and a rounded id names another message. They are kept as strings. */
function parseKeepingLongNumbers(line: string): unknown {
  return parse(line, null, {
    parseNumber: (digits) => (isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}
