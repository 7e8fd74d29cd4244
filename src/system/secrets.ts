import { join } from "node:path";
import { UNDECODED } from "./decode.ts";
import { messageOf } from "./fault.ts";
import { readText, statIfPresent } from "./files/files.ts";
import { configHome } from "./files/folders.ts";
import { linesOf } from "./text.ts";

export interface Secrets {
  values: Record<string, string>;
  /** What could not be read. It names lines, never their content. */
  problems: string[];
}

// Secrets travel in the environment, and Linux starts no program with a variable over 128 KiB.
const MAX_FILE = 1 << 20;
const MAX_VALUE = 100 << 10;
const MAX_PROBLEMS = 10;

export function secretsPath(name: string): string {
  return join(configHome(), "opsbot", `${name}.env`);
}

/** Never throws: a bad line must not keep the good ones from an escalation script. */
export function readSecrets(name: string): Secrets {
  const path = secretsPath(name);
  try {
    if ((statIfPresent(path)?.size ?? 0) > MAX_FILE) {
      return { values: {}, problems: [`${path}: the file is larger than the limit of 1 MiB`] };
    }
    const { values, problems } = parseSecrets(readText(path) ?? "");
    return { values, problems: problems.map((problem) => `${path}: ${problem}`) };
  } catch (error) {
    return { values: {}, problems: [`${path}: ${messageOf(error)}`] };
  }
}

// Each run of blanks can be matched in only one way, or a long one would take quadratic time.
const NAME = /[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?![ \t])/;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"/;
const BARE = /(?!['"]|(?<=[ \t])#)([^ \t\n]+(?:[ \t]+[^ \t\n#][^ \t\n]*)*)/;
const LINE_END = /[ \t]*(?:(?<=[ \t])#[^\n]*)?(?:\n|$)/;
const ASSIGNMENT = new RegExp(`${NAME.source}(?:${QUOTED.source}|${BARE.source}|)${LINE_END.source}`, "y");

/** `NAME=value` lines, with optional `export`, quotes and comments. Nothing is expanded. */
export function parseSecrets(source: string): Secrets {
  const text = source.replace(/\r\n?/g, "\n").replace(/^\uFEFF/gm, "");
  const values: Secrets["values"] = {};
  const problems: string[] = [];
  for (let at = 0, line = 1; at < text.length; ) {
    ASSIGNMENT.lastIndex = at;
    const [whole, name, single, double, bare] = ASSIGNMENT.exec(text) ?? [];
    const read = whole ?? text.slice(at, text.indexOf("\n", at) + 1 || text.length);
    const value = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? bare ?? "";
    const problem = name ? valueProblem(value, bare !== undefined) : lineProblem(read);
    if (problem) problems.push(`line ${line} ${problem}`);
    else if (name) values[name] = value;
    at += read.length;
    line += read.split("\n").length - 1;
  }
  const more = problems.splice(MAX_PROBLEMS).length;
  return { values, problems: more > 0 ? [...problems, `${more} more cannot be read`] : problems };
}

function lineProblem(line: string): string | undefined {
  if (/^\s*([#;]|$)/.test(line)) return undefined;
  return "is not NAME=value with matching quotes";
}

function valueProblem(value: string, bare: boolean): string | undefined {
  if (value.includes("\0")) return "has a NUL byte";
  if (value.includes(UNDECODED)) return "has bytes that are not UTF-8; save the file as UTF-8";
  if (bare && /^[‘“„].*[’”“]$/.test(value)) return "has curly quotes; use straight ones";
  return Buffer.byteLength(value) > MAX_VALUE ? "has a value over the limit of 100 KiB" : undefined;
}

/** A shorter value would hide ordinary words. */
const SHORTEST = 6;

/** Hides the secrets in text that is about to be logged or shown. */
export function redact(text: string, secrets: Secrets): string {
  return partsOf(secrets).reduce(
    (hidden, [name, value]) => withoutCutOff(hidden.replaceAll(value, `[${name}]`), name, value),
    text,
  );
}

/** On a screen, this many characters in a row of a secret are hidden. Fewer would hide ordinary words. */
const PIECE = 12;

/** The same for a screen, where a secret may be wrapped over indented or framed rows, clipped, or scrolled half away. */
export function redactScreen(screen: string, secrets: Secrets): string {
  const signs = [...screen.matchAll(/[^\s│]/g)];
  const squeezed = signs.map(([sign]) => sign).join("");
  const names = Array<string | undefined>(screen.length);
  for (const [name, value] of partsOf(secrets)) {
    const secret = value.replace(/[\s│]/g, "");
    const size = Math.min(PIECE, secret.length);
    for (let at = 0; size > 0 && at + size <= squeezed.length; at++) {
      if (!secret.includes(squeezed.slice(at, at + size))) continue;
      for (const { index } of signs.slice(at, at + size)) names[index] ??= name;
    }
  }
  const hide = (sign: string, index: number) => {
    const name = names[index];
    if (!name) return sign;
    return names[index - 1] === name ? "" : `[${name}]`;
  };
  return redact(screen.replace(/./gs, hide), secrets);
}

/** Each name with a text to hide, longest first. */
function partsOf(secrets: Secrets): (readonly [name: string, value: string])[] {
  return Object.entries(secrets.values)
    .flatMap(([name, value]) => [value, ...longLinesOf(value)].map((part) => [name, part] as const))
    .filter(([, value]) => value.length >= SHORTEST)
    .sort(([, a], [, b]) => b.length - a.length);
}

/** Text may have been shortened where no secrets are at hand, as a program's error is. Such a cut ends in "…". */
function withoutCutOff(text: string, name: string, value: string): string {
  const start = value.slice(0, SHORTEST);
  const hide = (part: string) => {
    let from = part.indexOf(start, part.length - value.length);
    while (from >= 0 && !value.startsWith(part.slice(from))) from = part.indexOf(start, from + 1);
    return from < 0 ? part : `${part.slice(0, from)}[${name}]`;
  };
  const parts = text.split("…");
  return [...parts.slice(0, -1).map(hide), parts.at(-1)].join("…");
}

/** A value of several lines, such as a private key, may reach us a line at a time. */
function longLinesOf(value: string): string[] {
  return value.includes("\n") ? linesOf(value).filter((line) => line.length >= 20) : [];
}
