import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launcher, MINUTE, SECOND } from "../../../src/monitor-api.ts";
import { isHeld } from "../board/read.ts";
import type { Project } from "../results.ts";
import { supervisorFile } from "./sessions.ts";

const BACKOFF = { first: SECOND, limit: MINUTE };

/** Does outside a bot what systemd does in one: keeps the watcher running, for as long as a session wants it. */
export async function supervise(project: Project): Promise<void> {
  const ending = new AbortController();
  const { signal } = ending;
  for (const name of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(name, () => ending.abort());
  void untilUnwanted(project, signal).finally(() => ending.abort());

  for (let delay = BACKOFF.first; !signal.aborted; delay = Math.min(2 * delay, BACKOFF.limit)) {
    const beganAt = performance.now();
    await serve(project, signal);
    if (performance.now() - beganAt > BACKOFF.limit) delay = BACKOFF.first;
    await sleep(delay, undefined, { signal }).catch(() => {});
  }
}

/** The watcher ends when its input does, so it cannot outlive a supervisor that is killed. */
async function serve({ root }: Project, signal: AbortSignal): Promise<void> {
  const child = spawn(launcher, ["-C", root, "tests", "serve"], { stdio: ["pipe", "ignore", "inherit"] });
  const end = () => child.stdin.destroy();
  signal.addEventListener("abort", end);
  await new Promise((resolve) => child.once("error", resolve).once("exit", resolve));
  signal.removeEventListener("abort", end);
}

async function untilUnwanted(project: Project, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && existsSync(project.root) && existsSync(project.stateDir)) {
    // Under the mutex, a session that starts now either is seen here or sees that it must start a new supervisor.
    if (!isHeld(project) && !(await supervisorFile.update(project, (us) => (isHeld(project) ? us : null)))) return;
    await sleep(SECOND, undefined, { signal }).catch(() => {});
  }
}
