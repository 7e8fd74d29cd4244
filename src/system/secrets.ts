import { join } from "node:path";
import { messageOf } from "./fault.ts";
import { readText } from "./files.ts";
import { configHome } from "./folders.ts";

export interface Secrets {
  values: Record<string, string>;
  /** What could not be read. It names lines, never their content. */
  problems: string[];
}

export function secretsPath(name: string): string {
  return join(configHome(), "opsbot", `${name}.env`);
}

/** Never throws: a bad line must not keep the good ones from an escalation script. */
export function readSecrets(name: string): Secrets {
  const path = secretsPath(name);
  try {
    const { values, problems } = parseSecrets(readText(path) ?? "");
    return { values, problems: problems.map((problem) => `${path}: ${problem}`) };
  } catch (error) {
    return { values: {}, problems: [`${path}: ${messageOf(error)}`] };
  }
}

const ASSIGNMENT =
  /[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?:'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|((?!['" \t]|(?<=[ \t])#)[^\n]*?)|)(?:[ \t]+#.*)?[ \t]*(?:\n|$)/y;

/** `NAME=value` lines, with optional `export`, quotes and comments. Nothing is expanded. */
export function parseSecrets(source: string): Secrets {
  const text = source.replaceAll("\r\n", "\n");
  const secrets: Secrets = { values: {}, problems: [] };
  for (let at = 0; at < text.length; ) {
    ASSIGNMENT.lastIndex = at;
    const [whole, name, single, double, bare] = ASSIGNMENT.exec(text) ?? [];
    if (whole && name && !whole.includes("\0")) {
      secrets.values[name] = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? bare ?? "";
      at += whole.length;
      continue;
    }
    const end = text.indexOf("\n", at) + 1 || text.length;
    if (!/^\s*([#;]|$)/.test(text.slice(at, end))) {
      secrets.problems.push(`line ${text.slice(0, at).split("\n").length} is not NAME=value with matching quotes`);
    }
    at = end;
  }
  return secrets;
}

/** Hides the secrets in text that is about to be logged or shown. Very short values would hide ordinary words. */
export function redact(text: string, secrets: Secrets): string {
  return Object.entries(secrets.values)
    .filter(([, value]) => value.length >= 6)
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((hidden, [name, value]) => hidden.replaceAll(value, `[${name}]`), text);
}
