import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { duration, listFolder, oneLine, readText } from "../../../src/monitor-api.ts";
import type { Run } from "../results.ts";
import type { Check } from "./check.ts";
import { execute, type RunOptions } from "./execute.ts";
import { isInstalled } from "./folder.ts";
import { judgeRun } from "./verdict.ts";

const NOT_FOUND = 127;
/** Node 20 looks for tests in the git folder too, and gives up at a lock there, be it git's or ours. */
const TRIPPED = /^Could not find '.*\/\.git\/.*'$/m;
const TRIES = 8;
/** How uv, Cargo and Go say that they cannot get a dependency. */
const UNFETCHED =
  /^(?:error:| +×) [Ff]ailed to (?:download|fetch|get|load source|prepare|spawn).*|^error: no matching package named.*|^.*(?:: dial tcp |module lookup disabled by GOPROXY).*/m;

/** Runs a check once, with its output in `log`. Undefined once aborted, with the whole process tree ended. */
export async function runCheck(check: Check, options: RunOptions): Promise<Run | undefined> {
  for (let tries = 1; ; tries++) {
    const run = await attempt(check, options);
    if (run?.outcome !== "unrun" || !TRIPPED.test(run.reason) || tries === TRIES) return run;
    await sleep(tries * 20);
  }
}

async function attempt(check: Check, options: RunOptions): Promise<Run | undefined> {
  const [program = ""] = check.argv;
  const unrun = (reason: string): Run => ({ outcome: "unrun", reason });
  if (options.signal?.aborted) return undefined;
  if (!existsSync(check.folder)) return unrun(`${check.folder} does not exist`);
  if (!isInstalled(program, check.folder)) return unrun(`${program} is not installed in the project, or on PATH`);

  mkdirSync(dirname(options.log), { recursive: true });
  const scratch = mkdtempSync(join(tmpdir(), "opsbot-check-"));
  try {
    const argv = check.argv.map((word) =>
      word.replace(/\{report\}|\{cache\}/g, (slot) => (slot === "{cache}" ? check.cache : join(scratch, "report.xml"))),
    );
    const { ending, output, summarised } = await execute(check, argv, options);
    if (options.signal?.aborted) return undefined;
    if (ending.kind === "unstartable") return unrun(`${program} could not be started: ${ending.code}`);
    if (ending.kind === "flood") return unrun(`it printed more than ${ending.limit >> 20} MiB. See ${options.log}`);
    if (ending.kind === "timeout") {
      const awaited = check.watches ? "line that matches `summary`" : "result";
      const reason = `it gave no ${awaited} within ${duration(ending.limit)}. See ${options.log}`;
      return { outcome: "unrun", reason, hung: true };
    }
    if (check.watches && ending.kind === "exit" && ending.code === 0 && !summarised) {
      return unrun(`it ended with no line that matches \`summary\`. See ${options.log}`);
    }
    // Only a watching command is aborted here: by its own summary line.
    const code = ending.kind === "exit" ? ending.code : ending.kind === "aborted" ? 0 : ending.signal;
    // Swift writes a second report beside the one that it was asked for.
    const reports = listFolder(scratch).flatMap((name) => readText(join(scratch, name)) || []);
    const run = judgeRun(check, { code, output, reports }, options.log);
    if (run.outcome === "unrun" || code === 0 || run.passed > 0 || run.others) return run;
    const excuse = code === NOT_FOUND ? /^.*(not found|No such file).*/m : check.unable;
    const excuses = run.failures.length > 0 ? [UNFETCHED] : [TRIPPED, excuse, UNFETCHED];
    const said = excuses.map((pattern) => pattern?.exec(output)?.[0]).find(Boolean);
    return said ? unrun(oneLine(said, 1000)) : run;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
