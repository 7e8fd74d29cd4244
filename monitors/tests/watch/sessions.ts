import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { DAY, identify, launcher, processState, SECOND, stateFile } from "../../../src/monitor-api.ts";
import { holds } from "../board/read.ts";
import { holdersFile } from "../board/store.ts";
import { hasMonitor } from "../project.ts";
import type { Project } from "../results.ts";

/** `/clear` ends one session and starts the next a moment later. */
const GRACE = 5 * SECOND;

export const supervisorFile = stateFile("supervisor.json", z.nullable(z.string()), null);

/** Keeps a watcher running while the holder's process lives. A holder whose process is not known lapses in a day. */
export async function holdWatcher(
  project: Project,
  { session, pid }: { session: string; pid?: number },
): Promise<void> {
  if (hasMonitor(project)) return;
  const now = project.now();
  const process = pid === undefined ? undefined : identify(pid);
  // A hook may outlive its client, which must not then pass for one whose process is not known.
  const wasKnown = () => holdersFile.read(project).some((each) => each.session === session && each.process);
  if (!process && wasKnown()) return;
  const held = holdersFile
    .read(project)
    .some((each) => each.session === session && each.process === process && holds(each, now + DAY / 2));
  if (!held) {
    await holdersFile.update(project, (holders) => [
      ...holders.filter((each) => each.session !== session && holds(each, now)),
      process ? { session, process } : { session, until: now + DAY },
    ]);
  }
  const runs = (supervisor: string | null) => supervisor !== null && processState(supervisor) !== "gone";
  if (runs(supervisorFile.read(project))) return;
  await supervisorFile.update(project, (supervisor) => (runs(supervisor) ? supervisor : startSupervisor(project)));
}

export async function releaseWatcher(project: Project, session: string): Promise<void> {
  if (!holdersFile.read(project).some((each) => each.session === session)) return;
  await holdersFile.update(project, (holders) =>
    holders.map((each) => (each.session === session ? { ...each, until: project.now() + GRACE } : each)),
  );
}

function startSupervisor({ root, stateDir }: Project): string | null {
  const log = openSync(join(stateDir, "watcher.log"), "w");
  try {
    const child = spawn(launcher, ["-C", root, "tests", "supervise"], {
      cwd: "/",
      detached: true,
      stdio: ["ignore", "ignore", log],
    });
    child.on("error", () => {}).unref();
    return (child.pid && identify(child.pid)) || null;
  } finally {
    closeSync(log);
  }
}
