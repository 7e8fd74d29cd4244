import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MINUTE, messageOf, oneLine, runChild, SECOND, shellQuote } from "../../../src/monitor-api.ts";
import type { Config, Log } from "../contracts.ts";
import { outcomeIn, scriptFor } from "./daytona-job.ts";
import { loadSdk } from "./daytona-sdk.ts";
import type { Machine } from "./machine.ts";

const REQUEST_LIMIT_SEC = 300;
/** If we are killed, Daytona removes the sandbox after this long without a request. */
const IDLE_MINUTES = 30;

/** `folder` is a scratch folder on this host. */
export async function daytonaMachine(
  folder: string,
  { apiKey, apiUrl, snapshot }: NonNullable<Config["sandbox"]> & { apiKey: string },
  log: Log,
): Promise<Machine> {
  const { Daytona } = loadSdk();
  const remote = await new Daytona({ apiKey, apiUrl, useDeprecatedPolling: true })
    .create({ snapshot, ephemeral: true, autoStopInterval: IDLE_MINUTES }, { timeout: REQUEST_LIMIT_SEC })
    .catch(failedTo("create a sandbox"));
  log(`Working in Daytona's sandbox ${remote.id}.`);
  const destroy = () => remote.delete().catch(failedTo(`delete the sandbox ${remote.id}`));
  const upload = (...files: { source: Buffer | string; destination: string }[]) =>
    remote.fs.uploadFiles(files).catch(failedTo("take a file"));

  async function execute(...words: string[]): Promise<string> {
    const { exitCode, result } = await remote.process
      .executeCommand(words.map(shellQuote).join(" "), undefined, undefined, REQUEST_LIMIT_SEC)
      .catch(failedTo("run a command"));
    if (exitCode !== 0) throw new Error(`${words[0]} failed in Daytona's sandbox: ${oneLine(result)}`);
    return result;
  }

  const making = execute("bash", "-c", 'cd "$(mktemp -d)" && mkdir repo && pwd -P');
  await making.catch(destroy);
  const base = (await making).trim();
  let serial = 0;

  return {
    kind: "daytona",
    async run(job) {
      const script = `${base}/job-${++serial}`;
      await upload(
        { source: Buffer.from(scriptFor(job, `${base}/repo`)), destination: script },
        { source: Buffer.from(job.input), destination: `${script}.in` },
      );
      for (const end = Date.now() + job.timeoutSec * SECOND + MINUTE; Date.now() < end; ) {
        const outcome = outcomeIn(await execute("bash", script));
        if (outcome) return outcome;
      }
      return "timeout";
    },
    async share(hostPath) {
      const path = realpathSync(hostPath);
      const name = `shared-${++serial}`;
      const [source, target] = [join(folder, `${name}.tgz`), `${base}/${name}`];
      const options = { cwd: dirname(path), env: process.env, timeout: 30 * MINUTE };
      const packed = await runChild("tar", ["-czf", source, `./${basename(path)}`], options);
      if (!packed.ok) throw new Error(`Cannot share ${hostPath} with the sandbox: ${oneLine(packed.stderr)}`);
      await upload({ source, destination: `${target}.tgz` });
      await execute("bash", "-c", 'mkdir "$0" && tar -xozf "$0.tgz" -C "$0" && rm "$0.tgz"', target);
      return `${target}/${basename(path)}`;
    },
    destroy,
  };
}

function failedTo(purpose: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`Daytona did not ${purpose}: ${oneLine(messageOf(error))}`, { cause: error });
  };
}
