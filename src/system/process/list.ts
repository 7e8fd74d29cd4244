import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  group: number;
  stopped: boolean;
  /** It has ended, and waits to be reaped. */
  zombie: boolean;
  /** When it started, in hundredths of a second since boot. */
  startTicks: number;
  /** In its terminal's foreground process group. */
  foreground: boolean;
}

export function readProcess(pid: number): Process | undefined {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return undefined;
  // The program's name, in brackets, may hold spaces and brackets of its own.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [parent = 0, group = 0, , , foregroundGroup] = fields.map(Number);
  const flags = { stopped: state === "T", zombie: state === "Z", foreground: group === foregroundGroup };
  return { pid, parent, group, startTicks: Number(fields[18]), ...flags };
}

/** Every living process that this user can see. */
export function listProcesses(): Process[] {
  return allProcesses().filter(({ zombie }) => !zombie);
}

/** The processes of a program that have a variable whose `NAME=value` starts so. */
export function processesWith(program: string, variable: string): number[] {
  return allPids().filter(
    (pid) => readProc(`${pid}/comm`) === `${program}\n` && `\0${readProc(`${pid}/environ`)}`.includes(`\0${variable}`),
  );
}

/** The group that a process leads, and those of everything that descends from a member of it. */
export function groupsUnder(leader: number): number[] {
  const all = allProcesses();
  const family = all.filter(({ group }) => group === leader).flatMap((member) => treeOf(member, all));
  return [...new Set([leader, ...family.map(({ group }) => group)])];
}

/** Whether all that is left of a group waits to be reaped, which a container's init may never do. */
export function hasOnlyZombies(group: number): boolean {
  const members = allProcesses().filter((each) => each.group === group);
  return members.length > 0 && members.every(({ zombie }) => zombie);
}

/** A process and all its descendants, each before its children. */
export function treeOf(root: Process, all: readonly Process[]): Process[] {
  return [root, ...all.filter((each) => each.parent === root.pid).flatMap((child) => treeOf(child, all))];
}

/** The pid and those of all its ancestors, nearest first. */
export function lineageOf(pid: number): number[] {
  return pid > 0 ? [pid, ...lineageOf(readProcess(pid)?.parent ?? 0)] : [];
}

/** Our pid in /proc. It is not `process.pid` in a sandbox that could not mount a /proc of its own, as in a container. */
export const listedPid = () => Number(readProc("self", readlinkSync));

export function argumentsOf({ pid }: Pick<Process, "pid">): string[] {
  return readProc(`${pid}/cmdline`).split("\0").filter(Boolean);
}

/** A variable as the process was started with it. An empty one counts as missing. */
export function variableOf(pid: number, name: string): string | undefined {
  const assignments = readProc(`${pid}/environ`).split("\0");
  return assignments.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1) || undefined;
}

/** The file that is its standard input. */
export function inputOf({ pid }: Pick<Process, "pid">): string {
  return readProc(`${pid}/fd/0`, readlinkSync);
}

export const executableOf = (pid: number) => readProc(`${pid}/exe`, readlinkSync);
export const folderOf = (pid: number) => readProc(`${pid}/cwd`, readlinkSync);

/** None for a process that is gone, or another user's. */
export function openFilesOf(pid: number): string[] {
  const descriptors = readProc(`${pid}/fd`, (path) => readdirSync(path).join(" ")).match(/\d+/g) ?? [];
  return descriptors.map((descriptor) => readProc(`${pid}/fd/${descriptor}`, readlinkSync));
}

/** The pid by which a process knows itself. In a sandbox with a pid namespace, that is not the one that we see. */
export function ownPidOf(pid: number): number {
  return Number(/^NSpid:.*\s(\d+)$/m.exec(readProc(`${pid}/status`))?.[1] ?? pid);
}

/** A file or link under /proc. Empty once its process is gone. */
export function readProc(path: string, read: (path: string, encoding: "utf8") => string = readFileSync): string {
  try {
    return read(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

const allPids = () => readdirSync("/proc").map(Number).filter(Boolean);
const allProcesses = () => allPids().flatMap((pid) => readProcess(pid) ?? []);
