import { Fault } from "../system/fault.ts";
import { withoutRepository } from "../system/git/git.ts";
import { type Ending, runChild } from "../system/process/child.ts";
import { linesOf, oneLine } from "../system/text.ts";
import { duration } from "../system/time.ts";
import { claudeHeadless } from "./claude/headless.ts";
import { codexHeadless } from "./codex/headless.ts";
import type { Client } from "./launch.ts";

export interface HeadlessRun {
  program: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  instructions: string;
  prompt: string;
  model: string | undefined;
  /** Codex's reasoning effort. */
  effort?: string;
}

export interface HeadlessAnswer {
  text: string;
  model: string;
  usage: { input: number; output: number };
}

/** How one client is run with no terminal. */
export interface Headless {
  /** The prompt goes on stdin, where it has no size limit and no other user can see it. */
  call(run: HeadlessRun): Promise<{ args: string[]; input: string }>;
  /** Nothing, if the client did not get as far as an answer or an error. */
  read(stdout: string, run: HeadlessRun): HeadlessAnswer | { error: string } | undefined;
}

/** One question to a client on its user's login, with no tools, hooks or saved session. */
export async function runHeadless(client: Client, given: HeadlessRun): Promise<HeadlessAnswer> {
  const headless = client === "claude" ? claudeHeadless : codexHeadless;
  const run = { ...given, env: withoutSession(given.env) };
  const { program, cwd, env, timeout } = run;
  const { args, input } = await headless.call(run);
  const { ok, ending, stdout, stderr } = await runChild(program, args, { cwd, env, timeout, input });
  const answer = headless.read(stdout, run);
  if (ok && answer && "text" in answer) return answer;
  const said = oneLine(answer && "error" in answer ? answer.error : linesOf(stderr).slice(-3).join(" "));
  throw new Fault("unusable", `${program} ${wordsFor(ending)}${said ? `: ${said}` : "."}`);
}

// What a client tells its hooks and commands of itself and its terminal. Logins and providers have other names.
const OF_A_SESSION =
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(\w*SESSION\w*|ENTRYPOINT|SSE_PORT|EXECPATH|MESSAGING_\w+)|CODEX_(THREAD_ID|SESSION_ID|SANDBOX\w*|CI)|TMUX(_PANE)?|HERDR_\w+|(OLD)?PWD)$/;

function withoutSession(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(withoutRepository(env)).filter(([name]) => !OF_A_SESSION.test(name)));
}

function wordsFor(ending: Ending): string {
  if (ending.kind === "timeout") return `gave no answer within ${duration(ending.limit)}`;
  if (ending.kind === "signal") return `was ended by ${ending.signal}`;
  if (ending.kind === "exit") return ending.code === 0 ? "gave no answer" : `failed with exit ${ending.code}`;
  if (ending.kind !== "unstartable") return "printed too much";
  return ending.code === "ENOENT" ? "is not installed, or not on PATH" : `cannot be started (${ending.code})`;
}
