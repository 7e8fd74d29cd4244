import { existsSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { SECOND } from "../time.ts";
import { lineageOf, readProc, readProcess } from "./list.ts";

export function bootId(): string {
  return readProc("sys/kernel/random/boot_id").trim();
}

/** An id that no other process will ever have, unlike a pid. Undefined when there is no such process. */
export function identify(pid: number): string | undefined {
  const ticks = startTicks(pid);
  return ticks === undefined ? undefined : `${bootId()}:${namespace()}:${pid}:${ticks}`;
}

export function pidOf(identity: string): number {
  return Number(identity.split(":")[2]);
}

export function ownIdentity(): string {
  // A sandbox may show us the /proc of another pid namespace. Nobody can then tell whether we still run.
  return identify(process.pid) ?? `${bootId()}:unseen:${process.pid}:`;
}

/** Whether an identified process runs. From outside its pid namespace, as from a sandbox, nobody can tell. */
export function processState(identity: string): "alive" | "gone" | "unknown" {
  const [boot, space, pid] = identity.split(":");
  if (boot !== bootId()) return "gone";
  if (space !== namespace()) return "unknown";
  return identify(Number(pid)) === identity ? "alive" : "gone";
}

/** How long a process has run. */
export function processAge(pid: number): number | undefined {
  const ticks = startTicks(pid);
  return ticks === undefined ? undefined : (uptime() - ticks / 100) * SECOND;
}

/** The identity of our nearest ancestor that `matches`. */
export function findAncestor(matches: (pid: number) => boolean): string | undefined {
  const found = lineageOf(process.ppid).find((pid) => pid > 1 && matches(pid));
  return found === undefined ? undefined : identify(found);
}

function startTicks(pid: number): number | undefined {
  const found = readProcess(pid);
  return found?.zombie ? undefined : found?.startTicks;
}

/** Empty in a sandbox that shows us the /proc of another pid namespace. */
function namespace(): string {
  return existsSync("/proc/self") ? readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") : "";
}
