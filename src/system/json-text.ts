/** `JSON.parse` takes any depth, but whatever walks or prints its result would run out of stack. */
export const MAX_DEPTH = 100;

/** Whether JSON text, valid or not, nests deeper than `MAX_DEPTH`. */
export function isTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length && depth <= MAX_DEPTH; at++) {
    const char = text[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") depth++;
    else if (char === "}" || char === "]") depth--;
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

/** The keys and string values of valid JSON text, with what `JSON.parse` forgets of them. */
export function* stringsIn(text: string): Generator<JsonString> {
  const objects: { key: string; lines: Map<string, number> }[] = [];
  let line = 1;
  for (const [token, quoted, colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(?=(\s*:)?)|[{}\n]/g)) {
    if (token === "\n") line++;
    else if (token === "{") objects.push({ key: "", lines: new Map() });
    else if (quoted === undefined) objects.pop();
    else {
      const value = String(JSON.parse(quoted));
      const owner = colon ? objects.at(-1) : undefined;
      if (owner) owner.key = value;
      yield { path: objects.map(({ key }) => key), value, line, repeats: owner?.lines.get(value) };
      owner?.lines.set(value, line);
    }
  }
}
