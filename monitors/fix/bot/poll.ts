import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import {
  type Bot,
  explainFailure,
  Fault,
  linesOf,
  MINUTE,
  parseJson,
  pathFrom,
  readSecrets,
  redact,
  replaceFile,
  runChild,
  SECOND,
} from "../../../src/monitor-api.ts";
import { findPackage } from "../installed.ts";
import type { Options } from "../options.ts";
import { linkLibrary } from "./link.ts";

const polled = z.object({
  status: z.string(),
  loop: z.string(),
  summary: z.string(),
  pr: z.optional(z.object({ number: z.number(), url: z.string(), title: z.string() })),
  comments: z.optional(z.array(z.string())),
});

export type Polled = z.output<typeof polled>;

/** Runs the loop file with `poll --json`. `crash` says why it did not get to its end; results before that count. */
export async function poll(bot: Bot, options: Options): Promise<{ results: Polled[]; crash?: string }> {
  const file = pathFrom(bot.root, options.file);
  if (!existsSync(file))
    throw new Fault(
      "unusable",
      `${file} does not exist. Set monitors.fix.file, or run "monitor add fix" for an example.`,
    );
  linkLibrary(file);
  const secrets = readSecrets(bot.settings.name);
  const limit = options.timeout_seconds * SECOND;
  const child = await runChild(process.execPath, [...typeScriptFlags(file), file, "poll", "--json"], {
    cwd: bot.root,
    env: { ...process.env, ...secrets.values, OPSBOT_NAME: bot.settings.name },
    // The unit ends at the limit, and the operator has to be told before that.
    timeout: limit - Math.min(MINUTE, limit / 10),
    // With a signal, the time limit also ends the agent, which has a process group of its own.
    signal: new AbortController().signal,
  });
  const stderr = redact(child.stderr, secrets);
  replaceFile(join(bot.stateDir, "fix.log"), stderr, 0o600);

  // The file is the user's, and may print other things too.
  const results = linesOf(child.stdout)
    .flatMap((line) => polled.safeParse(parseJson(line)).data ?? [])
    .map((result) => ({ ...result, summary: redact(result.summary, secrets) }));
  const explained = child.ending.kind === "exit" && results.some(({ status }) => /^(error|fix-failed)$/.test(status));
  if (child.ok ? results.length > 0 : explained) return { results };
  const cause = child.ok
    ? 'it printed no result; end it with "await loop.cli()"'
    : explainFailure(file, child.ending, lastError(stderr));
  return { results, crash: `${options.file}: ${cause}` };
}

function typeScriptFlags(file: string): string[] {
  if (!/\.[cm]?ts$/.test(file)) return [];
  const tsx = findPackage("tsx", file);
  if (tsx) return ["--import", pathToFileURL(createRequire(join(tsx, "package.json")).resolve("tsx")).href];
  if ("typescript" in process.features && process.features.typescript) return [];
  throw new Fault(
    "unusable",
    `Node ${process.version} cannot run the TypeScript in ${file}. Run "npm install tsx" in the bot, or write it as .mjs.`,
  );
}

/** Node prints an uncaught error between its source line and its stack. */
function lastError(stderr: string): string {
  const lines = linesOf(stderr);
  const thrown = lines.findLastIndex((line) => /^\w*Error\b/.test(line));
  if (thrown < 0) return lines.at(-1) ?? "";
  return lines.slice(thrown).join("\n").split("\nat ")[0]?.replaceAll("\n", " ") ?? "";
}
