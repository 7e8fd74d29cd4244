import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  stopped: boolean;
  /** In its terminal's foreground process group. */
  foreground: boolean;
}

/** Every living process that this user can see. */
export function listProcesses(): Process[] {
  return readdirSync("/proc").flatMap((name) => {
    const stat = /^\d+$/.test(name) ? ifStillThere(() => readFileSync(`/proc/${name}/stat`, "utf8")) : "";
    const [state, parent, group, , , foreground] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    return [{ pid: Number(name), parent: Number(parent), stopped: state === "T", foreground: group === foreground }];
  });
}

/** A process and all its descendants, each before its children. */
export function treeOf(root: Process, all: readonly Process[]): Process[] {
  return [root, ...all.filter((each) => each.parent === root.pid).flatMap((child) => treeOf(child, all))];
}

export function argumentsOf({ pid }: Pick<Process, "pid">): string[] {
  return ifStillThere(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))
    .split("\0")
    .filter(Boolean);
}

/** The file that is its standard input. */
export function inputOf({ pid }: Process): string {
  return ifStillThere(() => readlinkSync(`/proc/${pid}/fd/0`));
}

/** Whether a process has `root`, or a folder in it, as its working folder. */
export function worksIn(pid: number, root: string): boolean {
  return `${ifStillThere(() => readlinkSync(`/proc/${pid}/cwd`))}/`.startsWith(`${root}/`);
}

function ifStillThere(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
