import braces from "braces";
import type { RepoHandle } from "../contracts.ts";
import type { Shell } from "./shell.ts";

type Matches = Awaited<ReturnType<RepoHandle["grep"]>>;

/** Few enough for one command line, and for their text to fit in one answer. */
const FILES_AT_ONCE = 500;

const CHECK_PATHS = `for path; do
  [[ -e $path ]] || { echo "$path does not exist" >&2; exit 1; }
  [[ $(realpath -- "$path") == "$(pwd -P)" ]] || ! git check-ignore -q -- "$path" || { echo "git ignores $path" >&2; exit 1; }
done`;
/** Without `--no-exclude-standard`, a line in .gitignore would hide a tracked file. */
const PRINT_LINES = `git --literal-pathspecs grep --untracked --no-exclude-standard --no-color --no-column -Inz -e '' -- "$@" || (($? == 1))`;

export function glob(shell: Shell, pattern: string): Promise<string[]> {
  // Git's globs lack `{a,b}`. Quotes are escaped, since the library expands nothing that follows one.
  const patterns = braces(pattern.replace(/['"`]/g, "\\$&"), { expand: true, keepEscaping: true });
  const pathspecs = patterns.map((each) => `:(glob)${each}`);
  return filesAt(shell, pathspecs);
}

/** The lines are matched here, because no program that every sandbox has knows JavaScript's regular expressions. */
export async function grep(shell: Shell, pattern: string | RegExp, paths: readonly string[]): Promise<Matches> {
  if (paths.length === 0) throw new Error('Cannot search: no paths are given. Use ["."] for the whole repository.');
  const isWanted = matcherOf(pattern);
  await shell.must("search", CHECK_PATHS, paths);
  const pathspecs = paths.map((path) => `:(literal)${path}`);
  const files = await filesAt(shell, pathspecs);
  const matches: Matches = [];
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const text = await shell.must("search", PRINT_LINES, files.slice(start, start + FILES_AT_ONCE));
    for (const [, file = "", line, raw = ""] of text.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/g)) {
      const content = raw.replace(/^\uFEFF|\r$/g, "");
      if (isWanted(content)) matches.push({ file, line: Number(line), content });
    }
  }
  return matches;
}

/** A string that is no regular expression is plain text. One with no backslash may be meant as either, and finds both. */
function matcherOf(pattern: string | RegExp): (line: string) => boolean {
  const plain = typeof pattern === "string" ? pattern : undefined;
  // As an expression, `||` would match every line.
  if (plain?.includes("||") && !plain.includes("\\")) return (line) => line.includes(plain);
  try {
    const expression = new RegExp(pattern);
    return (line) => line.search(expression) >= 0 || (!!plain && !plain.includes("\\") && line.includes(plain));
  } catch {
    return (line) => line.includes(String(pattern));
  }
}

/** Tracked or new, but neither ignored nor deleted. */
async function filesAt(shell: Shell, pathspecs: string[]): Promise<string[]> {
  const script = 'git ls-files -zt --cached --others --deleted --exclude-standard -- "$@"';
  const entries = (await shell.must("list files", script, pathspecs)).split("\0").filter(Boolean);
  const files = new Set(entries.map((entry) => entry.slice(2)));
  for (const entry of entries) if (entry.startsWith("R ")) files.delete(entry.slice(2));
  return [...files].sort();
}
