import { join, posix } from "node:path";
import * as z from "zod/mini";
import { oneLine, parseJson, readText } from "../../../src/monitor-api.ts";
import type { RepoHandle, Sensor } from "../contracts.ts";
import { findPackage } from "../installed.ts";
import { isInside, requireExisting } from "./paths.ts";
import { failure, findInSandbox, share } from "./programs.ts";

export interface ReactDoctorDiagnostic {
  /** From the repository's root. */
  filePath: string;
  message: string;
  line?: number;
  rule?: string;
  category?: string;
  severity?: string;
  help?: string;
}

export interface ReactDoctorOptions {
  /** The folder of the React project. */
  path: string;
  categories?: readonly string[];
  message?: string | ((diagnostic: ReactDoctorDiagnostic) => string);
}

const text = z.optional(z.string());
const coverage = { complete: z.optional(z.boolean()), skippedChecks: z.optional(z.array(z.unknown())) };
const diagnostic = z.looseObject({
  filePath: z.string(),
  message: z.string(),
  line: z.optional(z.number()),
  rule: text,
  category: text,
  severity: text,
  help: text,
});
const report = z.object({
  ok: z.literal(true),
  projects: z.array(z.object({ directory: text, diagnostics: z.array(diagnostic), ...coverage })),
  ...coverage,
});

/** One signal for each diagnostic of the user's own react-doctor. */
export function reactDoctor({ path, categories, message }: ReactDoctorOptions): Sensor<ReactDoctorDiagnostic> {
  if (typeof path !== "string" || !isInside(path))
    throw new Error('sensors.reactDoctor needs a path inside the repository, such as ".".');
  const wanted = categories?.map((category) => category.toLowerCase());
  const word = message ?? ((found: ReactDoctorDiagnostic) => [found.rule, found.message].filter(Boolean).join(": "));
  return async (repo) =>
    (await diagnose(repo, path))
      .filter(({ category = "" }) => wanted?.includes(category.toLowerCase()) ?? true)
      .map((found) => ({
        // A finding about a whole file has line 0.
        location: { file: found.filePath, line: found.line || undefined },
        message: typeof word === "string" ? word : word(found),
        priority: found.severity === "error" ? "high" : "medium",
        data: found,
      }));
}

async function diagnose(repo: RepoHandle, path: string): Promise<ReactDoctorDiagnostic[]> {
  await requireExisting(repo, [path]);
  const root = (await repo.exec("pwd -P")).stdout.replace(/\n$/, "");
  const folder = posix.join(root, path);
  const result = await repo.exec([...(await command(repo)), folder, "--json", "--no-telemetry", "--no-supply-chain"]);
  // A diagnostic of the severity `error` makes the exit code non-zero too, so the report decides.
  const { data } = report.safeParse(parseJson(result.stdout));
  if (!data) throw failure("react-doctor", result);
  if (data.projects.length === 0) throw new Error(`react-doctor found no React project in ${path}.`);
  const partial = [data, ...data.projects].find(({ complete }) => complete === false);
  if (partial)
    throw new Error(`react-doctor did not finish. It skipped: ${oneLine(JSON.stringify(partial.skippedChecks ?? []))}`);
  const found = data.projects.flatMap(({ directory = ".", diagnostics }) =>
    diagnostics.map((each) => ({
      ...each,
      filePath: posix.relative(root, posix.resolve(folder, directory, each.filePath)),
    })),
  );
  if (result.exitCode !== 0 && found.length === 0) throw failure("react-doctor", result);
  return found;
}

async function command(repo: RepoHandle): Promise<string[]> {
  const inSandbox = await findInSandbox(repo, "react-doctor");
  if (inSandbox) return [inSandbox];
  const folder = findPackage("react-doctor") ?? "";
  // Its dependencies lie beside it, so it takes the outermost node_modules along.
  const [, packages, below] = /^(.*?\/node_modules)\/(.+)$/s.exec(folder) ?? [];
  if (!packages || !below)
    throw new Error('sensors.reactDoctor needs your own react-doctor. Run "npm install react-doctor".');
  const manifest = z.object({ bin: z.union([z.string(), z.object({ "react-doctor": z.string() })]) });
  const { bin } = manifest.parse(parseJson(readText(join(folder, "package.json")) ?? ""));
  return ["node", posix.join(await share(repo, packages), below, typeof bin === "string" ? bin : bin["react-doctor"])];
}
