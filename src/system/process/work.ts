// What a process has done so far. The kernel adds what its finished children did. Both are 0 once it is gone.
import { readProc } from "./list.ts";

const TICK = 10;

export function cpuTimeOf(pid: number): number {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // utime, stime, cutime and cstime, in proc(5).
  return fields.slice(11, 15).reduce((total, ticks) => total + Number(ticks) * TICK, 0);
}

/** To any file, pipe or terminal. */
export function bytesWrittenBy(pid: number): number {
  return Number(/^wchar: (\d+)/m.exec(readProc(`${pid}/io`))?.[1] ?? 0);
}
