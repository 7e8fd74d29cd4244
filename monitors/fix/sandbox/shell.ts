import { duration, linesOf, oneLine, SECOND } from "../../../src/monitor-api.ts";
import type { ExecOptions } from "../contracts.ts";
import type { Machine, Outcome } from "./machine.ts";

const DEFAULT_TIMEOUT_SEC = 30 * 60;
/** The most that a timer can hold. */
const MAX_TIMEOUT_SEC = 2_147_000;

export interface Shell {
  run(command: string | readonly string[], options?: ExecOptions): Promise<Outcome>;
  /** Runs a script of ours on its arguments, and gives its stdout. If it fails, the error says "Cannot `purpose`". */
  must(purpose: string, script: string, args?: readonly string[], input?: string): Promise<string>;
}

/** Runs commands at the clone's root. Reaching a time limit is an error, so that it is never taken for an answer. */
export function shellOn(machine: Machine, variables: Record<string, string>): Shell {
  const run: Shell["run"] = async (command, { env, input = "", timeoutSec = DEFAULT_TIMEOUT_SEC } = {}) => {
    if (!(timeoutSec > 0)) throw new Error(`timeoutSec must be a number above 0, not ${timeoutSec}.`);
    const outcome = await machine.run({
      words: typeof command === "string" ? ["bash", "-c", command] : command,
      env: { ...variables, ...env },
      input,
      timeoutSec: Math.min(timeoutSec, MAX_TIMEOUT_SEC),
    });
    if (outcome !== "timeout") return outcome;
    const name = oneLine(typeof command === "string" ? command : (command[0] ?? ""), 80);
    throw new Error(`\`${name}\` did not finish within ${duration(timeoutSec * SECOND)}, and was ended.`);
  };
  return {
    run,
    async must(purpose, script, args = [], input = "") {
      const words = ["bash", "-euo", "pipefail", "-c", script, "bash", ...args];
      const { exitCode, stdout, stderr } = await run(words, { input });
      if (exitCode === 0) return stdout;
      throw new Error(`Cannot ${purpose}: ${oneLine(linesOf(stderr).slice(-3).join(" ")) || `exit ${exitCode}`}`);
    },
  };
}
