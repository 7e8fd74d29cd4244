import type * as z from "zod/mini";
import { CLIENTS, type ClientName, linesOf, oneLine, readJsonFile } from "../../../src/monitor-api.ts";
import type { AgentPlace, ExecOptions, ExecResult, Sandbox } from "../contracts.ts";

/** Locally the host's client is used. A remote sandbox that lacks it gets it from npm. */
export async function ensureInstalled(
  program: ClientName,
  npmPackage: string,
  { sandbox, log }: AgentPlace,
): Promise<void> {
  if ((await sandbox.exec(`command -v ${program}`)).exitCode === 0) return;
  if (sandbox.kind === "local") {
    throw new Error(`${program} is not installed, or not on PATH. Install it with: npm install -g ${npmPackage}`);
  }
  log(`Installing ${npmPackage} in the sandbox.`);
  const result = await sandbox.exec(`npm install --global --prefix "$HOME/.local" ${npmPackage}`);
  if (result.exitCode !== 0) throw new Error(`Cannot install ${npmPackage} in the sandbox: ${lastError(result)}`);
}

/** Puts a file in the sandbox's home, which is outside the clone. */
export async function putInHome(sandbox: Sandbox, path: string, input: string): Promise<void> {
  const script = 'umask 077 && mkdir -p "$(dirname "$HOME/$1")" && cat >"$HOME/$1"';
  const result = await sandbox.exec(["sh", "-c", script, "sh", path], { input });
  if (result.exitCode !== 0) throw new Error(`Cannot write ~/${path} in the sandbox: ${lastError(result)}`);
}

/** A file of the user's login. It never leaves this host. */
export function readLogin<T>(sandbox: Sandbox, path: string, schema: z.ZodMiniType<T>): T | undefined {
  return sandbox.kind === "local" ? readJsonFile(path, schema) : undefined;
}

export async function runClient(
  program: ClientName,
  args: string[],
  options: ExecOptions,
  { sandbox, log }: AgentPlace,
): Promise<void> {
  const result = await sandbox.exec([program, ...args], options);
  const answer = (await CLIENTS[program].headless()).read(result.stdout, undefined);
  if (result.exitCode === 0 && answer && "text" in answer) return log(`${program}: ${oneLine(answer.text)}`);
  const cause = answer && "error" in answer ? oneLine(answer.error) : lastError(result);
  throw new Error(
    `${program} ${result.exitCode === 0 ? "gave no answer" : `failed with exit ${result.exitCode}`}: ${cause}`,
  );
}

function lastError({ output }: ExecResult): string {
  return oneLine(linesOf(output).slice(-3).join(" ")) || "it printed nothing";
}
