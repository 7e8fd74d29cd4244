import { posix } from "node:path";
import { oneLine } from "../../../src/monitor-api.ts";
import type { RepoHandle } from "../contracts.ts";

/** With nowhere to look, a sensor would call every repository clean. */
export function requirePaths(sensor: string, paths: unknown): void {
  if (!Array.isArray(paths) || paths.length === 0 || !paths.every((path) => typeof path === "string" && isInside(path)))
    throw new Error(`sensors.${sensor} needs a list of paths inside the repository, such as ["src"].`);
}

export function isInside(path: string): boolean {
  return path !== "" && !path.includes("\0") && !/^(\/|\.\.(\/|$))/.test(posix.normalize(path));
}

/** For programs that give the same answer for a missing path as for a clean one. */
export async function requireExisting(repo: RepoHandle, paths: readonly string[]): Promise<void> {
  const script = 'for path; do [ -e "$path" ] || { printf %s "$path"; exit 1; }; done';
  const { exitCode, output } = await repo.exec(["sh", "-c", script, "sh", ...paths]);
  if (exitCode !== 0) throw new Error(`The sensor's path does not exist in the repository: ${oneLine(output)}`);
}
