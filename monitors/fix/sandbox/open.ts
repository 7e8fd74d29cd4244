import { messageOf } from "../../../src/monitor-api.ts";
import type { Config, Log, Remote, Workspace } from "../contracts.ts";
import { checkOut } from "./checkout.ts";
import { daytonaMachine } from "./daytona.ts";
import { sandboxOf } from "./handle.ts";
import { localMachine } from "./local.ts";
import type { Machine } from "./machine.ts";
import { openMirror } from "./mirror.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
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
  const token = remote.auth?.password;
  const leak = token && Object.keys(env).find((name) => env[name]?.includes(token));
  if (leak)
    throw new Error(`config.env.${leak} holds the forge's token, which the agent must not see. Use another token.`);

  const folder = await makeScratch();
  let opening: Promise<Machine> | undefined;
  const warn = (error: unknown) => log(`Warning: the sandbox was not wholly removed: ${messageOf(error)}`);
  const destroy = alsoOnSignal(async () => {
    const machine = await opening?.catch(() => undefined);
    await machine?.destroy().catch(warn);
    await removeScratch(folder).catch(warn);
  });

  try {
    const mirror = await openMirror(folder, remote, branch);
    const apiKey = config.sandbox?.apiKey || process.env.DAYTONA_API_KEY;
    opening = apiKey ? daytonaMachine(folder, { ...config.sandbox, apiKey }, log) : localMachine(folder, log);
    const machine = await opening;
    const shell = shellOn(machine, env);
    const checkout = await checkOut(shell, mirror, { bundle: await machine.share(mirror.bundle), branch });
    return { sandbox: sandboxOf(machine, shell), ...checkout, destroy };
  } catch (error) {
    await destroy();
    throw error;
  }
}
