import { createScanner, type JSONPath, visit } from "jsonc-parser";

/** The value of JSON text, or undefined when it is not valid. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `JSON.parse` takes any depth, but whatever walks or prints its result would run out of stack. */
export const MAX_DEPTH = 100;

/** Whether JSON text, valid or not, nests deeper than `MAX_DEPTH`. */
export function isTooDeep(text: string): boolean {
  const scanner = createScanner(text, true);
  let depth = 0;
  while (depth <= MAX_DEPTH && scanner.getPosition() < text.length) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === "{" || first === "[") depth++;
    else if (first === "}" || first === "]") depth--;
  }
  return depth > MAX_DEPTH;
}

export interface JsonString {
  /** The keys that lead to it. A key is the last of its own path. */
  path: string[];
  value: string;
  line: number;
  /** For a key that its object already has, the line of the earlier one. */
  repeats?: number;
}

/** The keys and string values of valid JSON text, with their lines and repeats, which `JSON.parse` drops. */
export function stringsIn(text: string): JsonString[] {
  const strings: JsonString[] = [];
  const keyLines: Map<string, number>[] = [];
  const keysOf = (path: JSONPath) => path.filter((step) => typeof step === "string");
  visit(text, {
    onObjectBegin: () => void keyLines.push(new Map()),
    onObjectEnd: () => void keyLines.pop(),
    onObjectProperty(key, _offset, _length, row, _column, path) {
      strings.push({ path: [...keysOf(path()), key], value: key, line: row + 1, repeats: keyLines.at(-1)?.get(key) });
      keyLines.at(-1)?.set(key, row + 1);
    },
    onLiteralValue(value: unknown, _offset, _length, row, _column, path) {
      if (typeof value === "string") strings.push({ path: keysOf(path()), value, line: row + 1 });
    },
  });
  return strings;
}
