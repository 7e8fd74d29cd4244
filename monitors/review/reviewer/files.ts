import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { git, oneLine, readText } from "../../../src/monitor-api.ts";
import type { Project } from "./model.ts";
import { isWithheld, realInside } from "./paths.ts";

const MAX_FILE = 2 << 20;
const MAX_FILES_SEARCHED = 100;
const MAX_MATCHED_LINE = 300;

export function read({ path, from_line }: { path: string; from_line: number }, project: Project): string {
  return numberedLines(path, project)
    .slice(from_line - 1)
    .map(({ number, line }) => `${number}: ${line}`)
    .join("\n");
}

export function list({ path }: { path: string }, { root }: Project): string {
  const folder = realInside(root, path);
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !isWithheld(relative(realpathSync(root), join(folder, name))))
    .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    .sort()
    .join("\n");
}

/** git only picks the files. Lines are matched after redaction, so that no guess at a secret is ever confirmed. */
export function search({ text, path }: { text: string; path: string }, project: Project): string {
  const root = realpathSync(project.root);
  const within = `:(literal)${relative(root, realInside(project.root, path)) || "."}`;
  const options = ["--no-index", "--exclude-standard", "--no-full-name", "--no-color", "-IlziF"];
  // In the C locale, git ignores the case of ASCII letters only.
  const found = git(root, ["grep", ...options, "-e", text, "--", within], { env: { LC_ALL: "C.UTF-8" } });
  if (!found.ok && found.status !== 1) throw new Error(found.error);

  const names = found.stdout.split("\0").filter((name) => name && !isWithheld(name));
  const matches = names.slice(0, MAX_FILES_SEARCHED).flatMap((name) => matchesIn(name, text.toLowerCase(), project));
  const more =
    names.length > MAX_FILES_SEARCHED ? [`[Only ${MAX_FILES_SEARCHED} files are shown. Name a folder.]`] : [];
  return [...more, ...matches].join("\n");
}

function matchesIn(name: string, text: string, project: Project): string[] {
  try {
    return numberedLines(name, project)
      .filter(({ line }) => line.toLowerCase().includes(text))
      .map(({ number, line }) => `${name}:${number}: ${oneLine(line, MAX_MATCHED_LINE)}`);
  } catch {
    return [];
  }
}

/** The file is redacted whole, because a line from the middle of a private key does not look like one. */
function numberedLines(path: string, { root, redact }: Project) {
  const file = realInside(root, path);
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file.`);
  if (stats.size > MAX_FILE) throw new Error(`${path} is over the limit of 2 MiB.`);
  const text = readText(file) ?? "";
  if (text.includes("\0")) throw new Error(`${path} is not text.`);
  const lines = redact(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  return lines.map((line, index) => ({ number: index + 1, line }));
}
