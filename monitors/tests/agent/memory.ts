import { lstatSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import {
  DAY,
  ifPresent,
  listFolder,
  readJsonFile,
  removeFile,
  shortHash,
  withMutex,
  writeJsonFile,
} from "../../../src/monitor-api.ts";
import type { Project } from "../results.ts";

const schema = z.object({
  /** The serial of the last notice that it has heard. Missing until it has been told how things stand. */
  heard: z.optional(z.number()),
  knowsBacklog: z.optional(z.boolean()),
  /** The fault of ours that it was last told of. */
  fault: z.optional(z.string()),
  /** The attempts to stop since the checks were last clear. */
  streak: z.optional(z.object({ tries: z.number(), open: z.array(z.string()), fixed: z.array(z.string()) })),
  /** The operator was told that the agent stopped with these failures. */
  escalated: z.optional(z.boolean()),
  /** Its turn has ended. */
  idle: z.optional(z.boolean()),
  /** The id of the one Idle hook that may wake it. */
  waiter: z.optional(z.string()),
});

/** What is kept about one listener: a session, or a subagent of one. */
export type Memory = z.output<typeof schema>;

const KEPT = 30 * DAY;

export const memoryFolder = (project: Project): string => join(project.stateDir, "listeners");

export function readMemory(project: Project, listener: string): Memory {
  return readJsonFile(pathOf(project, listener), schema) ?? {};
}

/** Lets `change` edit a listener's memory, and gives its result. Hooks that overlap take turns. */
export function updateMemory<T>(project: Project, listener: string, change: (memory: Memory) => T): Promise<T> {
  return withMutex(memoryFolder(project), () => {
    const { result, changed } = attempt(readMemory(project, listener), change);
    if (changed) writeJsonFile(pathOf(project, listener), changed);
    return result;
  });
}

/** The same, with no lock for the many events that change nothing. `change` may be called twice. */
export async function updateMemoryIfChanged<T>(
  project: Project,
  listener: string,
  change: (memory: Memory) => T,
): Promise<T> {
  const { result, changed } = attempt(readMemory(project, listener), change);
  return changed ? updateMemory(project, listener, change) : result;
}

/** A session that has ended may be resumed, so only age makes its memory useless. */
export function forgetOld(project: Project): void {
  for (const name of listFolder(memoryFolder(project))) {
    const path = join(memoryFolder(project), name);
    const changedAt = ifPresent(() => lstatSync(path).mtimeMs) ?? Infinity;
    if (name.endsWith(".json") && changedAt < project.now() - KEPT) removeFile(path);
  }
}

function attempt<T>(memory: Memory, change: (memory: Memory) => T): { result: T; changed?: Memory } {
  const before = JSON.stringify(memory);
  const result = change(memory);
  return { result, changed: JSON.stringify(memory) === before ? undefined : memory };
}

function pathOf(project: Project, listener: string): string {
  return join(memoryFolder(project), `${shortHash(listener)}.json`);
}
