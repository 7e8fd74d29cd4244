import * as z from "zod/mini";
import { processAge } from "../../system/process/identity.ts";
import { listProcesses, treeOf } from "../../system/process/list.ts";
import { bytesWrittenBy, cpuTimeOf } from "../../system/process/work.ts";

export const commandSampleSchema = z.object({
  pid: z.number(),
  startTicks: z.number(),
  startedAt: z.number(),
  at: z.number(),
  cpuTime: z.number(),
  bytesWritten: z.number(),
});

/** One of the agent's commands, and all that it and its descendants had done by a time. */
export type CommandSample = z.output<typeof commandSampleSchema>;

/** A runtime's timers and its garbage collector use less of a core than this while the program only waits. */
const BUSY_SHARE = 0.01;

/** The agent's commands as they are now, those that have detached themselves included. */
export function sampleCommands(isCommand: (pid: number) => boolean, now: number): CommandSample[] {
  const all = listProcesses();
  const marked = all.filter(({ pid }) => isCommand(pid));
  const pids = new Set(marked.map(({ pid }) => pid));
  return marked
    .filter(({ parent }) => !pids.has(parent))
    .map((root) => {
      const { pid, startTicks } = root;
      const tree = treeOf(root, all);
      const sum = (amountOf: (pid: number) => number) => tree.reduce((total, each) => total + amountOf(each.pid), 0);
      const startedAt = now - (processAge(pid) ?? 0);
      return { pid, startTicks, startedAt, at: now, cpuTime: sum(cpuTimeOf), bytesWritten: sum(bytesWrittenBy) };
    });
}

/**
 * The sample at which each running command was last seen to have worked. Its CPU is averaged over `span` at least, so
 * that one tick between two close samples is not work.
 */
export function lastWork(before: readonly CommandSample[], samples: CommandSample[], span: number): CommandSample[] {
  const ended = before.filter((known) => !samples.some((sample) => isSame(sample, known)));
  const running = samples.map((sample) => {
    const known = before.find((each) => isSame(each, sample));
    const last = known ?? { ...sample, at: sample.startedAt, cpuTime: 0, bytesWritten: 0 };
    // The total falls when a process leaves the command, and the next sample must not be measured against the old one.
    const usedCpu = Math.abs(sample.cpuTime - last.cpuTime) >= BUSY_SHARE * Math.max(span, sample.at - last.at);
    return usedCpu || sample.bytesWritten !== last.bytesWritten || last.at > sample.at ? sample : last;
  });
  // The transcript may not yet show that a command has ended, so the work of the last one still counts.
  return [...ended.sort((a, b) => a.at - b.at).slice(-1), ...running];
}

const isSame = (a: CommandSample, b: CommandSample) => a.pid === b.pid && a.startTicks === b.startTicks;
