// Text as it is shown to people.
import { stripVTControlCharacters } from "node:util";

/** The lines that hold something, trimmed. */
export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Outside text made safe to show: no terminal escapes, no direction overrides, and `\n` as the only line break. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n|[\r\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** Outside text on one printable line of at most `limit` characters. */
export function oneLine(text: string, limit = 300): string {
  const line = printable(text).replace(/\s+/g, " ").trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
