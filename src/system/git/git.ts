import { resolve } from "node:path";
import { type ProgramOptions, type ProgramResult, runProgram } from "../process/program.ts";

/** Runs git on the repository at `root`, whatever the caller's environment says, without hooks and without prompts. */
export function git(root: string, args: readonly string[], options: ProgramOptions = {}): ProgramResult {
  return runProgram("git", gitArguments(root, args), { ...options, env: { ...gitEnvironment(), ...options.env } });
}

export function gitArguments(root: string, args: readonly string[]): string[] {
  // With safecrlf, a checkout that converts line ends would refuse every line that we append.
  const overrides = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.safecrlf=false"];
  return ["-C", root, ...overrides.flatMap((setting) => ["-c", setting]), ...args];
}

export function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    ...withoutRepository(process.env),
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "false",
    SSH_ASKPASS_REQUIRE: "never",
    GCM_INTERACTIVE: "never",
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
  };
}

// A git hook or alias that calls us exports these, and they would aim git at its repository, index or commit.
const AIMING =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|CEILING_DIRECTORIES|\w+_PATHSPECS|\w+_DATE|TRACE\w*)$/;

export function withoutRepository(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !AIMING.test(name)));
}

/** The git folder that a checkout shares with its worktrees. */
export function commonGitDir({ root, gitDir }: { root: string; gitDir: string }): string {
  return resolve(root, git(root, ["rev-parse", "--git-common-dir"]).stdout.replace(/\n$/, "") || gitDir);
}
