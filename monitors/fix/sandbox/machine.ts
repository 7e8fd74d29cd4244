import type { Sandbox } from "../contracts.ts";

export interface Job {
  words: readonly string[];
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
  /** Every job starts in one folder, which is empty at first and is for the clone. */
  run(job: Job): Promise<Outcome | "timeout">;
  share(hostPath: string): Promise<string>;
  destroy(): Promise<void>;
}
