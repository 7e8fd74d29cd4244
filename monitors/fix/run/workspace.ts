import type { Workspace } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { openWorkspace } from "../sandbox/open.ts";

/** Runs the work in a fresh clone of `branch`, and removes the clone however the work ends, even by a signal. */
export async function withWorkspace<T>(loop: Loop, branch: string, work: (space: Workspace) => Promise<T>): Promise<T> {
  const { config, log } = loop;
  log(`cloning ${branch}`);
  const space = await openWorkspace({ remote: await config.git.remote(), branch, config, log });
  try {
    return await work(space);
  } finally {
    await space.destroy();
  }
}
