// The record in a pull request's body follows the push. These trailers are pushed with the work itself, so that a crash
// between the two does not apply a comment again.
import { linesOf, oneLine } from "../../../src/monitor-api.ts";
import type { ReviewComment, Sandbox } from "../contracts.ts";

const KEY = "Control-Loop-Comment";

export function trailerFor(pr: number, { id }: ReviewComment): string {
  return `${KEY}: ${pr}/${encodeURIComponent(id)}`;
}

export async function trailersIn(sandbox: Sandbox): Promise<Set<string>> {
  const { exitCode, stdout, output } = await sandbox.exec(["git", "log", `--grep=^${KEY}: `, "--format=%B"]);
  if (exitCode !== 0) throw new Error(`cannot read the branch's history: ${oneLine(output)}`);
  return new Set(linesOf(stdout));
}
