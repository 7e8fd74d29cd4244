import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { decode } from "../decode.ts";
import { codeOf } from "../fault.ts";
import { linesOf, oneLine } from "../text.ts";
import { duration, SECOND } from "../time.ts";

export interface ProgramResult {
  ok: boolean;
  /** Null when the program did not exit by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
  /** Why it failed, on one line. Empty when it did not. */
  error: string;
  /** The program is not installed. */
  missing: boolean;
}

export const STOP_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];

export type ProgramOptions = Pick<SpawnSyncOptions, "cwd" | "env" | "input" | "timeout" | "stdio" | "maxBuffer">;

/**
 * Runs a short, trusted helper such as git, systemctl or tmux, always under a time limit. Anything that the user wrote,
 * or that may leave children behind, goes through `runChild`.
 */
export function runProgram(program: string, args: readonly string[], options: ProgramOptions = {}): ProgramResult {
  const timeout = options.timeout ?? 15 * SECOND;
  const result = spawnSync(program, args, { maxBuffer: 64 << 20, killSignal: "SIGKILL", ...options, timeout });
  // A signal to our unit or terminal reaches us too, but a listener would hear it only after this ending had been stored.
  if (result.signal && STOP_SIGNALS.includes(result.signal)) process.emit(result.signal, result.signal);
  const text = (output: Buffer | null) => (output ? decode(output) : "");
  const stderr = text(result.stderr);
  const ok = result.status === 0 && !result.error;
  const missing = codeOf(result.error) === "ENOENT";
  const explain = () => {
    if (codeOf(result.error) === "ETIMEDOUT") return `${program} gave no answer within ${duration(timeout)}`;
    if (missing) return `${program} is not installed, or not on PATH`;
    const said = oneLine(linesOf(stderr).join(" "));
    return result.error?.message ?? (said || `${program} ended with ${result.signal ?? `exit ${result.status}`}`);
  };
  return { ok, status: result.status, stdout: text(result.stdout), stderr, error: ok ? "" : explain(), missing };
}
