import { closeSync, openSync, writeSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { type Ending, printable, redact, runChild, type Secrets, withoutRepository } from "../../../src/monitor-api.ts";
import type { Check } from "./check.ts";
import { searchPath } from "./folder.ts";
import { DEFAULT_SUMMARY } from "./readers/text.ts";

export interface RunOptions {
  log: string;
  timeout: number;
  signal?: AbortSignal;
  /** The bot's. The command does not inherit them, and its output is read without them. */
  secrets?: Secrets;
}

const NO_SECRETS: Secrets = { values: {}, problems: [] };

/** Runs a check's command to its end or, if it watches, to its first summary line. The output is plain text. */
export async function execute(
  check: Check,
  argv: string[],
  { log, timeout, signal, secrets = NO_SECRETS }: RunOptions,
): Promise<{ ending: Ending; output: string; summarised: boolean }> {
  const stop = new AbortController();
  const untilSummary = check.watches ? summaryFinder(check.summary ?? DEFAULT_SUMMARY) : undefined;
  let firstRun: string | undefined;
  const fd = openSync(log, "w");
  try {
    // One pipe for both streams keeps their order, by which cargo's tests are told apart.
    const { ending, stdout } = await runChild("/bin/sh", ["-c", 'exec "$@" 2>&1', "sh", ...argv], {
      cwd: check.folder,
      env: environment(check, secrets),
      timeout,
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      onOutput(chunk) {
        firstRun ??= untilSummary?.(chunk);
        if (firstRun !== undefined) stop.abort();
        try {
          writeSync(fd, chunk);
        } catch {
          // On a full disk the log is lost, but the result still counts.
        }
      },
    });
    return { ending, output: redact(firstRun ?? printable(stdout), secrets), summarised: firstRun !== undefined };
  } finally {
    closeSync(fd);
  }
}

/** Takes output piece by piece, and gives all of it up to the summary line once that has come. */
function summaryFinder(summary: RegExp): (chunk: Buffer) => string | undefined {
  const decoder = new StringDecoder();
  const seen: string[] = [];
  let partial = "";
  return (chunk) => {
    const lines = (partial + decoder.write(chunk)).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines.map((each) => printable(each).trimEnd())) {
      seen.push(line);
      if (summary.test(line)) return seen.join("\n");
    }
    return undefined;
  };
}

function environment({ folder, env, watches }: Check, secrets: Secrets): NodeJS.ProcessEnv {
  // With the first, `node --test` would report to a parent that is not there.
  const { NODE_TEST_CONTEXT: _context, FORCE_COLOR: _colour, ...ours } = withoutRepository(process.env);
  const inherited = Object.fromEntries(Object.entries(ours).filter(([name]) => !Object.hasOwn(secrets.values, name)));
  // CI keeps runners from watching, and from writing snapshots into the project.
  return { ...inherited, ...(watches ? {} : { CI: "true" }), NO_COLOR: "1", PATH: searchPath(folder), ...env };
}
