import { linesOf, oneLine } from "../../../src/monitor-api.ts";
import type { Sandbox } from "../contracts.ts";

export interface Job {
  words: readonly string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  timeoutSec: number;
}

export interface Outcome {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** A place to run programs in. The clone, and all that is done with it, is built on this. */
export interface Machine {
  kind: Sandbox["kind"];
  /** An empty folder, for the clone. */
  root: string;
  run(job: Job): Promise<Outcome | "timeout">;
  share(hostPath: string): Promise<string>;
  destroy(): Promise<void>;
}

export function causeOf({ exitCode, stderr }: Outcome): string {
  return oneLine(linesOf(stderr).slice(-3).join(" ")) || `exit ${exitCode}`;
}
