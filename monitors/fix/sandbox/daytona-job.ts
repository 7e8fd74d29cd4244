import { decode, shellQuote } from "../../../src/monitor-api.ts";
import type { Job, Outcome } from "./machine.ts";

/**
 * A script that runs a job in the background, and then waits a little for it each time it is called. An agent may work
 * for an hour, which one request would not survive, and Daytona's answer has neither stdin nor a stderr of its own.
 */
export function scriptFor({ words, env, timeoutSec }: Job, cwd: string): string {
  const variables = Object.entries(env).map(([name, value]) => shellQuote(`${name}=${value}`));
  const limit = Math.ceil(timeoutSec);
  return `job=$0
if mkdir "$job.d" 2>/dev/null; then
  (
    cd ${shellQuote(cwd)}
    export PATH="$PATH:$HOME/.local/bin" ${variables.join(" ")}
    SECONDS=0
    timeout --kill-after=1 ${limit} ${words.map(shellQuote).join(" ")} <"$job.in" &
    wait $!
    code=$?
    kill -KILL -- -$! 2>/dev/null
    ((SECONDS >= ${limit} && (code == 124 || code == 137))) && code=timeout
    echo $code >"$job.d/code"
  ) </dev/null >"$job.d/out" 2>"$job.d/err" &
fi
SECONDS=0
until [[ -s $job.d/code ]]; do
  ((SECONDS < 20)) || exit 0
  sleep 0.05
done
cat "$job.d/code" && base64 -w0 "$job.d/out" && echo && base64 -w0 "$job.d/err" && rm -r "$job" "$job".*
`;
}

/** Nothing, while the job still runs. */
export function outcomeIn(answer: string): Outcome | "timeout" | undefined {
  const [code = "", stdout = "", stderr = ""] = answer.split("\n");
  if (code === "") return undefined;
  if (code === "timeout") return code;
  if (!/^\d+$/.test(code)) throw new Error(`Daytona's sandbox gave an unexpected answer: ${code.slice(0, 200)}`);
  const text = (encoded: string) => decode(Buffer.from(encoded, "base64"));
  return { exitCode: Number(code), stdout: text(stdout), stderr: text(stderr) };
}
