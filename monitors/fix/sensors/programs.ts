import { oneLine } from "../../../src/monitor-api.ts";
import type { ExecResult, RepoHandle, Sandbox } from "../contracts.ts";

const shared = new WeakMap<RepoHandle, Map<string, Promise<string>>>();

/** A host path as the sandbox sees it. A run senses several times, and sharing may be an upload. */
export function share(repo: RepoHandle | Sandbox, hostPath: string): Promise<string> {
  if (!("share" in repo)) throw new Error("This sensor needs a sandbox that can share a program of the host.");
  const paths = shared.get(repo) ?? new Map<string, Promise<string>>();
  const path = paths.get(hostPath) ?? repo.share(hostPath);
  shared.set(repo, paths.set(hostPath, path));
  return path;
}

/** A program that the clone's packages or the sandbox's PATH have. */
export async function findInSandbox(repo: RepoHandle, name: string): Promise<string | undefined> {
  const script = 'PATH="$PWD/node_modules/.bin:$PATH"; command -v "$1"';
  const { exitCode, stdout } = await repo.exec(["sh", "-c", script, "sh", name]);
  return exitCode === 0 ? stdout.trim() : undefined;
}

export function failure(what: string, { exitCode, output }: ExecResult): Error {
  return new Error(`${what} failed (exit ${exitCode}): ${oneLine(output.slice(-1000), 1000) || "it printed nothing"}`);
}
