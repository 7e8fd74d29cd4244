import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runChild } from "../../../src/system/child.ts";
import { messageOf } from "../../../src/system/fault.ts";
import { MINUTE } from "../../../src/system/time.ts";
import type { Config, Log, Remote, Workspace } from "../contracts.ts";
import { checkOut } from "./checkout.ts";
import { sandboxOf } from "./handle.ts";
import { localMachine } from "./local.ts";
import type { Machine } from "./machine.ts";
import { openMirror } from "./mirror.ts";
import { shellOn } from "./shell.ts";
import { alsoOnSignal } from "./signals.ts";

export interface WorkspaceOptions {
  remote: Remote;
  branch: string;
  config: Pick<Config, "sandbox" | "env">;
  log: Log;
}

/** A fresh clone of a branch in a new sandbox. If it cannot be opened, nothing of it is left. */
export async function openWorkspace({ remote, branch, config, log }: WorkspaceOptions): Promise<Workspace> {
  const { env = {} } = config;
  const leak = remote.auth && Object.keys(env).find((name) => env[name] === remote.auth?.password);
  if (leak)
    throw new Error(`config.env.${leak} is the forge's token, which the agent must not see. Use another token.`);

  const folder = realpathSync(mkdtempSync(join(tmpdir(), "control-loop-")));
  let machine: Machine | undefined;
  const warn = (error: unknown) => log(`Warning: the sandbox was not wholly removed: ${messageOf(error)}`);
  const destroy = alsoOnSignal(async () => {
    await machine?.destroy().catch(warn);
    await remove(folder).catch(warn);
  });

  try {
    const mirror = await openMirror(folder, remote, branch);
    machine = await localMachine(folder, log);
    const shell = shellOn(machine, env);
    const checkout = await checkOut(shell, mirror, { bundle: await machine.share(mirror.bundle), branch });
    return { sandbox: sandboxOf(machine, shell), ...checkout, destroy };
  } catch (error) {
    await destroy();
    throw error;
  }
}

async function remove(folder: string): Promise<void> {
  const attempt = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await attempt().catch(async () => {
    // Some tools, such as Go, make their caches read-only.
    await runChild("chmod", ["-R", "u+rwX", folder], { cwd: "/", env: process.env, timeout: MINUTE });
    await attempt();
  });
}
