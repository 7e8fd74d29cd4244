import { readdirSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import which from "which";
import * as z from "zod/mini";
import { parseJson, readText } from "../../../src/monitor-api.ts";

/** What a folder shows of the runner that it uses. */
export interface Folder {
  path: string;
  has: (name: RegExp, inside?: string) => boolean;
  /** Whether package.json depends on this package, configures it, or names it in the test script. */
  uses: (name: string) => boolean;
  testScript: string;
  /** Whether `testScript` is all of the package's, and not only the steps that a workspace's root runs itself. */
  isWholeScript: boolean;
  /** The patterns of package.json's `workspaces`. */
  workspaces: string[];
}

const names = z.catch(z.record(z.string(), z.unknown()), {});
const patterns = z.array(z.string());
const manifestSchema = z.looseObject({
  dependencies: names,
  devDependencies: names,
  scripts: z.catch(z.object({ test: z.string() }), { test: "" }),
  workspaces: z.catch(z.union([patterns, z.object({ packages: patterns })]), []),
});

export function lookAt(path: string): Folder {
  const files = entriesOf(path).map(({ name }) => name);
  const text = files.includes("package.json") ? readText(join(path, "package.json")) : undefined;
  const manifest = z.safeParse(manifestSchema, parseJson(text ?? "")).data;
  const testScript = manifest?.scripts.test.trim().replace(/\s*&&\s*/g, " && ") ?? "";
  const workspaces = manifest?.workspaces ?? [];
  const named = { ...manifest, ...manifest?.dependencies, ...manifest?.devDependencies };
  return {
    path,
    testScript,
    isWholeScript: true,
    workspaces: Array.isArray(workspaces) ? workspaces : workspaces.packages,
    has: (name, inside) =>
      (inside ? entriesOf(join(path, inside)).map((entry) => entry.name) : files).some((file) => name.test(file)),
    uses: (name) => name in named || testScript.split(/\s+/).includes(name),
  };
}

/** A folder that is gone or closed to us holds no checks. */
export function entriesOf(path: string) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The project's own programs come first. A workspace keeps them in a folder above. */
export function searchPath(folder: string): string {
  const own = [];
  for (let at = folder; at !== dirname(at); at = dirname(at)) own.push(join(at, "node_modules/.bin"));
  const venvs = [".venv/bin", "venv/bin"].map((bin) => join(folder, bin));
  return [...venvs, ...own, process.env.PATH ?? "/usr/bin:/bin"].join(delimiter);
}

export function isInstalled(program: string, folder: string): boolean {
  const command = program.includes("/") ? resolve(folder, program) : program;
  return which.sync(command, { path: searchPath(folder), nothrow: true }) !== null;
}
