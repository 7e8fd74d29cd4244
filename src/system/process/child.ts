import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { decode } from "../decode.ts";
import { codeOf } from "../fault.ts";
import { SECOND } from "../time.ts";
import { groupsUnder, hasOnlyZombies } from "./identity.ts";

export interface ChildOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  input?: string | Buffer;
  /** Bytes of stdout past which the child is ended. */
  maxOutput?: number;
  /** Ends the child. With this, descendants that have left its group are ended too, also at the time limit. */
  signal?: AbortSignal;
  /** Lets a background child go on writing after the program has exited, where a closed pipe would end it. */
  leavesChildrenRunning?: boolean;
  /** Gets stdout as it comes. */
  onOutput?: (chunk: Buffer) => void;
}

export type Ending =
  | { kind: "exit"; code: number }
  | { kind: "signal"; signal: string }
  | { kind: "timeout"; limit: number }
  | { kind: "aborted" }
  | { kind: "flood"; limit: number }
  | { kind: "unstartable"; code: string };

export interface ChildResult {
  ok: boolean;
  ending: Ending;
  stdout: string;
  stderr: string;
}

export const MAX_OUTPUT = 64 << 20;
const MAX_STDERR = 64 << 10;
const KILL_GRACE = SECOND;

/**
 * Runs a program in a process group of its own, which is ended as a whole at the time limit or when we are signalled.
 * It returns when the program exits, even if a background child still holds its output.
 */
export async function runChild(program: string, args: readonly string[], options: ChildOptions): Promise<ChildResult> {
  const { execa } = await import("execa");
  const { cwd, env, input, timeout, signal: stop, onOutput, maxOutput = MAX_OUTPUT } = options;
  const stdin = input === undefined ? { stdin: "ignore" as const } : { input };
  const child = execa(program, args, {
    cwd,
    env,
    ...stdin,
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    const code = codeOf(await child) ?? "unknown error";
    return { ok: false, ending: { kind: "unstartable", code }, stdout: "", stderr: "" };
  }

  let finish: (ending: Ending) => void = () => {};
  const ended = new Promise<Ending>((resolve) => {
    finish = resolve;
  });
  child.once("exit", (code, signal) => finish(signal ? { kind: "signal", signal } : { kind: "exit", code: code ?? 1 }));
  const timer = setTimeout(() => finish({ kind: "timeout", limit: timeout }), timeout);
  const stdout = collect(child.stdout, maxOutput, () => finish({ kind: "flood", limit: maxOutput }));
  const stderr = collect(child.stderr, MAX_STDERR, () => {});
  if (onOutput) child.stdout.on("data", onOutput);
  const abort = () => finish({ kind: "aborted" });
  stop?.addEventListener("abort", abort);
  if (stop?.aborted) abort();

  const ending = await whileGuarding(pid, ended);
  clearTimeout(timer);
  stop?.removeEventListener("abort", abort);
  if (ending.kind !== "exit" && ending.kind !== "signal")
    await Promise.all((stop ? groupsUnder(pid) : [pid]).map(endGroup));
  child.stdin?.destroy();
  const [out, err] = await Promise.all([
    stdout.drain(options.leavesChildrenRunning),
    stderr.drain(options.leavesChildrenRunning),
  ]);
  const final: Ending = stdout.overflowed() ? { kind: "flood", limit: maxOutput } : ending;
  return { ok: final.kind === "exit" && final.code === 0, ending: final, stdout: out, stderr: err };
}

function collect(stream: Readable, limit: number, onOverflow: () => void) {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    if (size < limit) chunks.push(chunk.subarray(0, limit - size));
    size += chunk.length;
    if (size > limit) onOverflow();
  });
  return {
    overflowed: () => size > limit,
    /** What the child wrote is already in the pipe, so this reads until the end or the first lull. */
    async drain(keepOpen = false): Promise<string> {
      const ended = new Promise((resolve) => stream.once("end", resolve));
      for (let before = -1, turns = 0; !stream.readableEnded && size > before && turns < 50; turns++) {
        before = size;
        await Promise.race([ended, sleep(2)]);
        await new Promise(setImmediate);
      }
      if (keepOpen && !stream.readableEnded && !stream.destroyed) discardRest(stream);
      stream.destroy();
      return decode(Buffer.concat(chunks));
    },
  };
}

/** Hands a pipe to a process that reads it for as long as anyone writes. */
function discardRest(stream: Readable): void {
  const { spawn } = process.getBuiltinModule("node:child_process");
  spawn("cat", { cwd: "/", stdio: [stream, "ignore", "ignore"], detached: true })
    .on("error", () => {})
    .unref();
}

async function endGroup(pid: number): Promise<void> {
  signalGroup(pid, "SIGTERM");
  for (let waited = 0; waited < KILL_GRACE && signalGroup(pid, 0) && !hasOnlyZombies(pid); waited += 20)
    await sleep(20);
  signalGroup(pid, "SIGKILL");
}

function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const liveGroups = new Set<number>();

/** A detached group does not get the signals that we get, so they are passed on. */
async function whileGuarding<T>(pid: number, work: Promise<T>): Promise<T> {
  if (liveGroups.size === 0) for (const signal of SIGNALS) process.on(signal, passOn);
  liveGroups.add(pid);
  try {
    return await work;
  } finally {
    liveGroups.delete(pid);
    if (liveGroups.size === 0) for (const signal of SIGNALS) process.off(signal, passOn);
  }
}

function passOn(signal: NodeJS.Signals): void {
  for (const pid of liveGroups) signalGroup(pid, "SIGTERM");
  for (const each of SIGNALS) process.off(each, passOn);
  process.kill(process.pid, signal);
}
