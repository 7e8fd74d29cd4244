/** How the results of a run are read. */
export type Format = "jest" | "node" | "pytest" | "bun" | "deno" | "junit" | "go" | "cargo" | "zig" | "lint" | "text";

/** A runner's command line. In it, `{report}` is a fresh file for each run and `{cache}` a folder that lasts. */
export interface Command {
  argv: string[];
  format: Format;
  env?: Record<string, string>;
  /** What the runner prints when it gives up without judging anything. */
  unable?: RegExp;
}

export interface Check extends Command {
  name: string;
  /** Missing for a checker, and for a command of the user's that replaces no runner. */
  language?: string;
  /** It is one package or module of a workspace. */
  isMember?: boolean;
  /** Where it runs: the project's root or a folder in it, as an absolute path. */
  folder: string;
  root: string;
  cache: string;
  /** Whether the failures of its first run become its backlog. */
  inherits: boolean;
  /** It never exits by itself, and is stopped at its first `summary` line. */
  watches?: boolean;
  summary?: RegExp;
  failed?: RegExp;
  timeout_seconds?: number;
}
