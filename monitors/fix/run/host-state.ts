import { join } from "node:path";
import * as z from "zod/mini";
import { messageOf, readJsonFile, shortHash, stateHome, writeJsonFile } from "../../../src/monitor-api.ts";
import type { Loop } from "../loop.ts";

const HostState = z.object({
  /** The ids of signals whose fix failed, the latest last. */
  failed: z.array(z.string()),
  /** A fix that is pushed and has no pull request yet. */
  unopened: z.optional(z.object({ branch: z.string(), title: z.string(), body: z.string(), tries: z.number() })),
});

export type HostState = z.infer<typeof HostState>;

export function hostFile({ slug, config }: Loop, name: string): string {
  return join(stateHome(), "opsbot/fix", `${slug}-${shortHash(config.git.id)}`, name);
}

export function readHostState(loop: Loop): HostState {
  return readJsonFile(hostFile(loop, "state.json"), HostState) ?? { failed: [] };
}

/** Call it under the run's lock. The state only saves effort, so a disk that refuses it stops no fix. */
export function amendHostState(loop: Loop, change: Partial<HostState>): void {
  try {
    writeJsonFile(hostFile(loop, "state.json"), { ...readHostState(loop), ...change });
  } catch (error) {
    loop.log(`Warning: the next run will not know of this one: ${messageOf(error)}`);
  }
}
