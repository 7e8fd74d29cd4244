import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import * as z from "zod/mini";
import { readText } from "../../../src/monitor-api.ts";
import type { Folder } from "./folder.ts";
import { isOutputFolder } from "./ignored.ts";
import { ownSteps } from "./test-script.ts";

const pnpmSchema = z.object({ packages: z.array(z.string()) });

/** The folders of a workspace's members, by language. Cargo needs none: one command runs all of its crates. */
export function membersOf(folder: Folder): Record<string, string[]> {
  return { js: packagesOf(folder), go: modulesOf(folder) };
}

function packagesOf({ path, workspaces, testScript }: Folder): string[] {
  const pnpm = readText(join(path, "pnpm-workspace.yaml"));
  const declared = (pnpm && z.safeParse(pnpmSchema, parse(pnpm, { logLevel: "silent" })).data?.packages) || workspaces;
  const isImplied = declared.length === 0 && ownSteps(testScript) !== testScript;
  const namesFolders = /(^|[ (])(cd|--prefix|-C|--dir|--cwd)[ =]/.test(testScript);
  const isMeant = (member: string) =>
    namesFolders ? testScript.split(/[\s/=]/).includes(basename(member)) : !member.split("/").some(isOutputFolder);
  const patterns = (isImplied ? ["*", "*/*"] : declared).map((pattern) => `${pattern.replace(/\/$/, "")}/package.json`);
  return globSync(patterns, { cwd: path, ignore: ["**/node_modules/**"] })
    .map(dirname)
    .filter((member) => member !== "." && (!isImplied || isMeant(member)))
    .map((member) => join(path, member))
    .sort();
}

function modulesOf({ path }: Folder): string[] {
  const text = (readText(join(path, "go.work")) ?? "").replace(/\/\/.*/g, "");
  const used = [...text.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm)].map(([, block, single]) => block ?? single ?? "");
  return used
    .flatMap((lines) => lines.match(/"[^"]+"|\S+/g) ?? [])
    .map((module) => resolve(path, module.replaceAll('"', "")))
    .filter((module) => module.startsWith(`${path}/`))
    .sort();
}
