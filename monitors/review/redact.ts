import { statSync } from "node:fs";
import { join } from "node:path";
import { type Bot, git, listFolder, parseSecrets, printable, readSecrets, readText } from "../../src/monitor-api.ts";
import { PLACES } from "./redaction/places.ts";
import { SHAPES } from "./redaction/shapes.ts";
import { type Span, spansOfVendors } from "./redaction/vendors.ts";

export type Redact = (text: string) => string;

/** Shorter values would hide ordinary words. */
const MIN_VALUE = 6;
const MAX_ENV_FILE = 1 << 20;

/** Hides what looks like a secret, and the values of those that this host holds. Call it before any cut. */
export function redactorFor(root: string, bot: Bot | undefined, env: NodeJS.ProcessEnv): Redact {
  const values = [
    ...Object.values(bot ? readSecrets(bot.settings.name).values : {}),
    ...Object.entries(env).flatMap(([name, value]) => (value && isSecretName(name) && !isSetting(value) ? value : [])),
    ...envFileValues(root),
  ];
  const known = [...new Set(values.flatMap(spellingsOf))];
  return (given) => {
    // A colour code in the middle of a secret would hide it from us, and not from the model.
    const text = printable(given);
    return hide(text, [...spansOfValues(text, known), ...spansOfShapes(text), ...spansOfVendors(text)]);
  };
}

const SECRET_FILE =
  /(^|\/)(\.env([._-][^/]*)?|[^/]*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate(\.backup)?)|\.(envrc|netrc|npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|dev\.vars|claude\.json)|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|\.?(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt|xml))?|(service[-_]account|client_secret)[^/]{0,100}\.json|auth\.json|kubeconfig|\.git\/config)$|(^|\/)(\.(ssh|aws|gnupg|kube|docker|azure)|\.?secrets)(\/|$)/i;
const TEMPLATE = /(^|\/)\.env[^/]*\.(example|sample|template|dist)$/i;

/** Whether a file's name says that it holds secrets. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE.test(path);
}

function isSecretName(name: string): boolean {
  return /SECRET|PASSW|PASSPHRASE|CREDENTIAL|WEBHOOK|(TOKEN|KEY)(_|$)|(^|_)(PASS|AUTH|PAT|DSN|COOKIE)(_|$)|_PWD$/i.test(
    name,
  );
}

/** A switch, or the place of a secret, as in `SSH_AUTH_SOCK`. */
function isSetting(value: string): boolean {
  return /^(enabled|disabled|required)$/i.test(value) || /^\/(home|root|run|tmp|etc|var|usr|opt|srv)\//.test(value);
}

function envFileValues(root: string): string[] {
  // With --directory an ignored folder, such as node_modules, is named and not searched.
  const listings = [
    ["--cached", "--others"],
    ["--others", "--ignored", "--directory"],
  ];
  const listed = listings.flatMap((which) =>
    git(root, ["ls-files", "-z", "--exclude-standard", ...which]).stdout.split("\0"),
  );
  return [...new Set([...listFolder(root), ...listed])]
    .filter((file) => /(^|\/)\.env[^/]*$|\.env$/.test(file) && isSecretFile(file))
    .flatMap((file) => assignmentsIn(join(root, file)))
    .flatMap(([name, value]) => (isSecretName(name) || !ORDINARY.test(value) ? value : []));
}

/** What an .env file holds besides secrets, and prose holds too. */
const ORDINARY =
  /^(production|development|staging|testing|localhost|default|enabled|disabled|127\.0\.0\.1|0\.0\.0\.0)$/i;

function assignmentsIn(path: string): [string, string][] {
  const text = smallText(path);
  // Loaders disagree on where a value ends, and some take lines that a shell would not, so both readings are hidden.
  const loose = [...text.matchAll(/^[ \t]*(?:export )?([\w.-]+)[ \t]*[=:][ \t]*["'`]?([^\r\n#"'`]*)/gm)];
  return [
    ...Object.entries(parseSecrets(text).values),
    ...loose.map(([, name = "", value = ""]): [string, string] => [name, value.trim()]),
  ];
}

function smallText(path: string): string {
  try {
    const stats = statSync(path);
    return (stats.isFile() && stats.size <= MAX_ENV_FILE && readText(path)) || "";
  } catch {
    // What we may not read, the agent could not read either.
    return "";
  }
}

/** As it is, and as JSON, a URL, base64 or a diff would show it. */
function spellingsOf(value: string): string[] {
  if (value.length < MIN_VALUE) return [];
  const bytes = Buffer.from(value);
  const encoded = [JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString()), bytes.toString("base64")];
  const lines = value.split("\n").map((line) => line.trim());
  return [value, ...encoded, ...lines].filter((spelling) => spelling.length >= MIN_VALUE);
}

function* spansOfValues(text: string, values: readonly string[]): Generator<Span> {
  for (const value of values) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
      yield [at, at + value.length];
  }
}

function* spansOfShapes(text: string): Generator<Span> {
  for (const shape of [...SHAPES, ...PLACES]) {
    for (const { indices } of text.matchAll(shape)) {
      const span = indices?.at(-1);
      if (span) yield span;
    }
  }
}

/** All are found in the text as it came, since hiding one first could leave half of another that overlaps it. */
function hide(text: string, spans: Span[]): string {
  let shown = "";
  let at = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start > at || !shown) shown += `${text.slice(at, start)}[redacted]`;
    at = Math.max(at, end);
  }
  return shown + text.slice(at);
}
