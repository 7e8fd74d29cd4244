import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import * as z from "zod/mini";
import { linesOf, oneLine, parseJson } from "../../../src/monitor-api.ts";
import type { ExecResult, RepoHandle, Sensor, Signal } from "../contracts.ts";
import { findOnPath, findPackage, packageAbove } from "../installed.ts";
import { requireExisting, requirePaths } from "./paths.ts";
import { failure, findInSandbox, share } from "./programs.ts";

export interface AstGrepMatch {
  file: string;
  line: number;
  /** The code that matched. */
  text: string;
}

export interface AstGrepOptions {
  pattern: string;
  /** By default each file's own, told by its extension. */
  language?: string;
  /** By default the whole repository. */
  paths?: readonly string[];
  message?: string | ((match: AstGrepMatch) => string);
  priority?: Signal["priority"];
}

const printed = z.object({
  file: z.string(),
  text: z.string(),
  range: z.object({ start: z.object({ line: z.number() }) }),
});

/** One signal for each piece of code that matches an ast-grep pattern. */
export function astGrep({ pattern, language, paths = ["."], message, priority }: AstGrepOptions): Sensor<AstGrepMatch> {
  if (!pattern) throw new Error("sensors.astGrep needs a pattern.");
  requirePaths("astGrep", paths);
  const word = message ?? (({ text }: AstGrepMatch) => `Matches ${oneLine(pattern)}: ${oneLine(text)}`);
  return async (repo) => {
    await requireExisting(repo, paths);
    const command = [await program(repo), "run", `--pattern=${pattern}`, "--json=stream"];
    const result = await repo.exec([...command, language ? `--lang=${language}` : "--inspect=entity", "--", ...paths]);
    if (!succeeded(result)) throw failure("ast-grep", result);
    const matches = matchesIn(result.stdout);
    if (matches.length === 0 && !language) await requireParsable(repo, command, result.output);
    return matches.map((match) => ({
      location: { file: match.file, line: match.line },
      message: typeof word === "string" ? word : word(match),
      priority,
      data: match,
    }));
  };
}

/** No match exits 1. A file that cannot be read, or half a pattern, is only mentioned on stderr. */
function succeeded({ exitCode, output }: ExecResult): boolean {
  return exitCode <= 1 && !/^(error\b|\[ast-grep\]|Warning: Pattern contains an ERROR)/im.test(output);
}

/** ast-grep reads files in parallel, so its order changes from run to run. */
function matchesIn(stdout: string): AstGrepMatch[] {
  const matches = linesOf(stdout).map((line) => {
    const { data } = printed.safeParse(parseJson(line));
    if (!data) throw new Error(`ast-grep printed something that is not a match: ${oneLine(line)}`);
    return { file: posix.normalize(data.file), line: data.range.start.line + 1, text: data.text };
  });
  return matches.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

/** Given no language, ast-grep passes in silence over each one in which the pattern is not code. */
async function requireParsable(repo: RepoHandle, command: string[], inspection: string): Promise<void> {
  const languages = new Set(inspection.match(/(?<=^sg: entity\|file\|.*language=)\w+/gm));
  if (languages.size === 0 && /skipped=error$/m.test(inspection))
    throw new Error("ast-grep could not apply the pattern to any file. Give a language, and it will say why.");
  let refusal: ExecResult | undefined;
  for (const language of languages) {
    refusal = await repo.exec([...command, `--lang=${language}`, "--", "/dev/null"]);
    if (succeeded(refusal)) return;
  }
  if (refusal) throw failure("ast-grep", refusal);
}

/** The host's copy comes first, since the agent cannot change it. */
async function program(repo: RepoHandle): Promise<string> {
  const onHost = nativeProgram();
  const found = onHost ? await share(repo, onHost) : await findInSandbox(repo, "ast-grep");
  if (found) return found;
  throw new Error('sensors.astGrep needs ast-grep. Run "npm install @ast-grep/cli", or put ast-grep on the PATH.');
}

/** Where install scripts are off, npm's command is a wrapper that cannot run apart from its packages. */
function nativeProgram(): string | undefined {
  const onPath = findOnPath("ast-grep");
  const wrapper = findPackage("@ast-grep/cli") ?? (onPath && dirname(onPath));
  const builds = ["-gnu", "-musl", ""].map((libc) => `@ast-grep/cli-${process.platform}-${process.arch}${libc}`);
  const build = wrapper && builds.map((name) => packageAbove(wrapper, name)).find(Boolean);
  return build && existsSync(join(build, "ast-grep")) ? join(build, "ast-grep") : onPath;
}
