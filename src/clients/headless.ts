import { type ClientName, RUNTIME_VARIABLES } from "../settings/names.ts";
import { Fault } from "../system/fault.ts";
import { withoutRepository } from "../system/git/git.ts";
import { type Ending, runChild } from "../system/process/child.ts";
import { linesOf, oneLine } from "../system/text.ts";
import { duration } from "../system/time.ts";
import type { HeadlessAnswer, HeadlessRun } from "./client.ts";
import { CLIENTS } from "./index.ts";

/** One question to a client on its user's login, with no tools, hooks or saved session. */
export async function runHeadless(client: ClientName, given: HeadlessRun): Promise<HeadlessAnswer> {
  const headless = await CLIENTS[client].headless();
  const run = { ...given, env: withoutSession(given.env) };
  const { program, cwd, env, timeout } = run;
  const { args, input } = await headless.call(run);
  const { ok, ending, stdout, stderr } = await runChild(program, args, { cwd, env, timeout, input });
  const answer = headless.read(stdout, run.model);
  if (ok && answer && "text" in answer) return answer;
  const said = oneLine(answer && "error" in answer ? answer.error : linesOf(stderr).slice(-3).join(" "));
  throw new Fault("unusable", `${program} ${wordsFor(ending)}${said ? `: ${said}` : "."}`);
}

// What a client tells its hooks and commands of itself and its terminal. Logins and providers have other names.
const OF_A_SESSION = [
  ...Object.values(CLIENTS).flatMap(({ sessionVariables }) => Object.values(sessionVariables)),
  ...Object.values(RUNTIME_VARIABLES).map(({ pane }) => pane),
  /^(OLD)?PWD$/,
];

function withoutSession(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(withoutRepository(env)).filter(([name]) => !OF_A_SESSION.some((pattern) => pattern.test(name))),
  );
}

function wordsFor(ending: Ending): string {
  if (ending.kind === "timeout") return `gave no answer within ${duration(ending.limit)}`;
  if (ending.kind === "signal") return `was ended by ${ending.signal}`;
  if (ending.kind === "exit") return ending.code === 0 ? "gave no answer" : `failed with exit ${ending.code}`;
  if (ending.kind !== "unstartable") return "printed too much";
  return ending.code === "ENOENT" ? "is not installed, or not on PATH" : `cannot be started (${ending.code})`;
}
