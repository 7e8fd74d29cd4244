import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { SECOND } from "../time.ts";

export function bootId(): string {
  return proc("sys/kernel/random/boot_id")?.trim() ?? "";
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

/** The identity of our nearest ancestor whose program's name starts so. */
export function ancestorNamed(name: string): string | undefined {
  for (let pid = process.ppid; pid > 1; pid = Number(statFields(pid)?.[1])) {
    if (proc(`${pid}/comm`)?.startsWith(name)) return identify(pid);
  }
  return undefined;
}

/** The processes of a program that have a variable whose `NAME=value` starts so. */
export function processesWith(program: string, variable: string): number[] {
  return allPids().filter(
    (pid) => proc(`${pid}/comm`) === `${program}\n` && `\0${proc(`${pid}/environ`)}`.includes(`\0${variable}`),
  );
}

/** The group that a process leads, and those of everything that descends from a member of it. */
export function groupsUnder(leader: number): number[] {
  const all = allPids().map((pid) => {
    const [, parent, group] = statFields(pid) ?? [];
    return { pid, parent: Number(parent), group: Number(group) };
  });
  const family = new Set(all.filter(({ group }) => group === leader));
  for (const { pid } of family) for (const each of all) if (each.parent === pid) family.add(each);
  return [...new Set([leader, ...[...family].map(({ group }) => group)])];
}

/** Whether all that is left of a group has ended and waits to be reaped, which a container's init may never do. */
export function hasOnlyZombies(group: number): boolean {
  const members = allPids()
    .map(statFields)
    .filter((fields) => Number(fields?.[2]) === group);
  return members.length > 0 && members.every((fields) => fields?.[0] === "Z");
}

function allPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Boolean);
}

function startTicks(pid: number): number | undefined {
  const fields = statFields(pid);
  return !fields || fields[0] === "Z" ? undefined : Number(fields[19]);
}

function statFields(pid: number): string[] | undefined {
  const stat = proc(`${pid}/stat`);
  // The program's name, in brackets, may hold spaces and brackets of its own.
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Empty in a sandbox that shows us the /proc of another pid namespace. */
function namespace(): string {
  return existsSync("/proc/self") ? readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") : "";
}

function proc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return undefined;
  }
}
