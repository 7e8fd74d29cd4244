import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { decode, messageOf } from "../../../src/monitor-api.ts";
import type { Config, Log, Remote, Sandbox, Workspace } from "../contracts.ts";
import { checkOut } from "./checkout.ts";
import { daytonaMachine } from "./daytona.ts";
import { localMachine } from "./local.ts";
import type { Machine } from "./machine.ts";
import { openMirror } from "./mirror.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
import { glob, grep } from "./search.ts";
import { type Shell, shellOn } from "./shell.ts";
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

/** Links are followed in the sandbox, never by the host, which may read and write much more. */
const INSIDE = `[[ $(realpath -m -- "$1") == "$(pwd -P)"/* ]] || { echo "it is outside the repository" >&2; exit 1; }`;

function sandboxOf(machine: Machine, shell: Shell): Sandbox {
  return {
    kind: machine.kind,
    async exec(command, options) {
      const { exitCode, stdout, stderr } = await shell.run(command, options);
      return { exitCode, stdout, output: stdout + stderr };
    },
    async readFile(path) {
      const encoded = await shell.must(`read ${path}`, `${INSIDE}; base64 <"$1"`, [path]);
      return decode(Buffer.from(encoded, "base64"));
    },
    async writeFile(path, content) {
      await shell.must(`write ${path}`, `${INSIDE}; mkdir -p -- "$(dirname -- "$1")"; cat >"$1"`, [path], content);
    },
    glob: (pattern) => glob(shell, pattern),
    grep: (pattern, paths = ["."]) => grep(shell, pattern, paths),
    async share(hostPath) {
      if (!existsSync(hostPath)) throw new Error(`Cannot share ${hostPath} with the sandbox: it does not exist.`);
      return machine.share(resolve(hostPath));
    },
  };
}
