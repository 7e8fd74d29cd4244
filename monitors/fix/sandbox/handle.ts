import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { decode } from "../../../src/monitor-api.ts";
import type { Sandbox } from "../contracts.ts";
import type { Machine } from "./machine.ts";
import { glob, grep } from "./search.ts";
import type { Shell } from "./shell.ts";

/** Links are followed in the sandbox, never by the host, which may read and write much more. */
const INSIDE = `[[ $(realpath -m -- "$1") == "$(pwd -P)"/* ]] || { echo "it is outside the repository" >&2; exit 1; }`;

export function sandboxOf(machine: Machine, shell: Shell): Sandbox {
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
    grep: (pattern, paths) => grep(shell, pattern, paths),
    async share(hostPath) {
      if (!existsSync(hostPath)) throw new Error(`Cannot share ${hostPath} with the sandbox: it does not exist.`);
      return machine.share(resolve(hostPath));
    },
  };
}
