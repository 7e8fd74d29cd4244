import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { decode } from "../decode.ts";
import { codeOf } from "../fault.ts";
import { SECOND } from "../time.ts";
import { groupsUnder, hasOnlyZombies } from "./list.ts";
import { STOP_SIGNALS } from "./program.ts";

export interface ChildOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  input?: string | Buffer;
  /** Without `input`, gives it our own stdin in place of an empty one. */
  inheritsInput?: boolean;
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
  const { cwd, env, input, timeout, signal: cancelSignal, onOutput, maxOutput = MAX_OUTPUT } = options;
  const stdin = options.inheritsInput ? ("inherit" as const) : ("ignore" as const);
  const child = execa(program, args, {
    cwd,
    env,
    ...(input === undefined ? { stdin } : { input }),
    // To execa, 0 means no limit.
    timeout: Math.max(timeout, 1),
    cancelSignal,
    // With `buffer` and `maxBuffer`, execa escapes all the output into an error message, and 64 MiB crashes Node.
    buffer: false,
    extendEnv: false,
    detached: true,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    const code = codeOf(await child) ?? "unknown error";
    return { ok: false, ending: { kind: "unstartable", code }, stdout: "", stderr: "" };
  }

  // execa ends a child by calling this, and its own version would leave the rest of the group running.
  let killed: Promise<unknown> | undefined;
  child.kill = () => {
    if (child.exitCode !== null || child.signalCode !== null) return false;
    killed ??= Promise.all((cancelSignal ? groupsUnder(pid) : [pid]).map(endGroup));
    return true;
  };
  const stdout = collect(child.stdout, maxOutput, () => child.kill());
  const stderr = collect(child.stderr, MAX_STDERR);
  if (onOutput) child.stdout.on("data", onOutput);

  await forwardingSignals(pid, new Promise((exited) => child.once("exit", exited)));
  await killed;
  child.stdin?.destroy();
  await Promise.all([child.stdout, child.stderr].map((pipe) => drain(pipe, options.leavesChildrenRunning)));
  const result = await child;

  let ending: Ending = { kind: "exit", code: result.exitCode ?? 1 };
  if (stdout.overflowed()) ending = { kind: "flood", limit: maxOutput };
  else if (killed) ending = result.timedOut ? { kind: "timeout", limit: timeout } : { kind: "aborted" };
  else if (result.signal) ending = { kind: "signal", signal: result.signal };
  // The cut may fall inside a secret, which `redact` knows by this mark.
  const said = stderr.overflowed() ? `${stderr.text()}…` : stderr.text();
  return { ok: ending.kind === "exit" && ending.code === 0, ending, stdout: stdout.text(), stderr: said };
}

/** Keeps the first `limit` bytes of a pipe. */
function collect(pipe: Readable, limit: number, onOverflow?: () => void) {
  const chunks: Buffer[] = [];
  let size = 0;
  pipe.on("data", (chunk: Buffer) => {
    if (size < limit) chunks.push(chunk.subarray(0, limit - size));
    size += chunk.length;
    if (size > limit) onOverflow?.();
  });
  return { overflowed: () => size > limit, text: () => decode(Buffer.concat(chunks)) };
}

/** Closes a pipe at its end or its first lull, since all that an exited child wrote is already in it. */
async function drain(pipe: Readable, keepOpen = false): Promise<void> {
  const ended = new Promise((resolve) => pipe.once("end", resolve));
  let active = true;
  pipe.on("data", () => {
    active = true;
  });
  for (let turns = 0; pipe.readable && active && turns < 50; turns++) {
    active = false;
    await Promise.race([ended, sleep(2)]);
    await new Promise(setImmediate);
  }
  if (keepOpen && pipe.readable) discardRest(pipe);
  pipe.destroy();
}

/** Hands a pipe to a process that reads it for as long as anyone writes. */
function discardRest(stream: Readable): void {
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

const liveGroups = new Set<number>();
let signalled = false;

/** A detached group does not get the signals that we get, so they are passed on. */
async function forwardingSignals<T>(pid: number, work: Promise<T>): Promise<T> {
  if (liveGroups.size === 0) for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  liveGroups.add(pid);
  try {
    return await work;
  } finally {
    liveGroups.delete(pid);
    if (liveGroups.size === 0) for (const signal of STOP_SIGNALS) process.off(signal, passOn);
    // A library's listener may get the repeated signal only after the child has died, which we would record as its failure.
    if (signalled) await sleep(100);
  }
}

function passOn(signal: NodeJS.Signals): void {
  signalled = true;
  for (const pid of liveGroups) signalGroup(pid, "SIGTERM");
  for (const each of STOP_SIGNALS) process.off(each, passOn);
  process.kill(process.pid, signal);
}
