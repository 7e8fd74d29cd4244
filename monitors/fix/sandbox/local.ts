import { mkdirSync, realpathSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { MINUTE, oneLine, runChild, SECOND } from "../../../src/monitor-api.ts";
import type { Log } from "../contracts.ts";
import { findOnPath } from "../installed.ts";
import { confinement, readable } from "./bubblewrap.ts";
import type { Machine } from "./machine.ts";
import { hostVariables } from "./variables.ts";

const PASSED_ON = /^(LANG|LC_\w+|TZ|CI|USER|LOGNAME|(HTTPS?|NO|ALL)_PROXY|(https?|no|all)_proxy)$/;
const CERTIFICATES = /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/;
/** Ends what a command leaves running in its group. */
const TIDY = ["/bin/sh", "-c", '(exec "$@"); code=$?; trap "" TERM; kill 0; exit $code', "sh"];

export async function localMachine(folder: string, log: Log): Promise<Machine> {
  const [root, home, tmp] = [join(folder, "repo"), join(folder, "home"), join(folder, "tmp")];
  for (const each of [root, home, tmp]) mkdirSync(each);
  const PATH = `${process.env.PATH ?? "/usr/bin:/bin"}:${dirname(process.execPath)}`;
  const certificates = hostVariables(CERTIFICATES);
  const view = confinement(PATH, Object.values(certificates), tmp);
  const writable = ["--bind", root, root, "--bind", home, home, "--remount-ro", "/"];
  const bwrap = await workingBubblewrap(PATH, [...view, ...writable], log);
  const variables = { ...hostVariables(PASSED_ON), ...certificates, PATH, HOME: home, TMPDIR: bwrap ? "/tmp" : tmp };
  const destroyed = new AbortController();
  const shared = new Set<string>();

  return {
    kind: "local",
    async run({ words, env, input, timeoutSec }) {
      const mounts = [...view, ...[...shared].flatMap(readable), ...writable];
      const confined = bwrap ? [bwrap, ...mounts, "--chdir", root, "--", "/bin/sh", "-c", 'exec "$@"', "sh"] : TIDY;
      const [program = "", ...args] = [...confined, ...words];
      const options = { cwd: root, env: { ...variables, ...env }, input, timeout: timeoutSec * SECOND };
      const { ending, stdout, stderr } = await runChild(program, args, { ...options, signal: destroyed.signal });
      if (ending.kind === "timeout") return "timeout";
      if (ending.kind === "exit") return { exitCode: ending.code, stdout, stderr };
      if (ending.kind === "signal") return { exitCode: 128 + numberOf(ending.signal), stdout, stderr };
      if (ending.kind === "flood") throw new Error(`${words[0]} printed more than ${ending.limit >> 20} MiB.`);
      if (destroyed.signal.aborted || ending.kind === "aborted") throw new Error("The sandbox has been destroyed.");
      throw new Error(`Cannot start ${words[0]} (${ending.code}).`);
    },
    async share(hostPath) {
      const path = realpathSync(hostPath);
      shared.add(path);
      return path;
    },
    destroy: async () => destroyed.abort(),
  };
}

async function workingBubblewrap(PATH: string, args: string[], log: Log): Promise<string | undefined> {
  const program = findOnPath("bwrap");
  const trial = program && (await runChild(program, [...args, "true"], { cwd: "/", env: { PATH }, timeout: MINUTE }));
  if (trial && trial.ok) return program;
  const why = trial ? `does not work here (${oneLine(trial.stderr)})` : "is not installed";
  log(`Warning: bubblewrap ${why}, so the agent is not confined: it can read and change all that you can.`);
  return undefined;
}

function numberOf(signal: string): number {
  return Object.entries(constants.signals).find(([name]) => name === signal)?.[1] ?? 0;
}
