import { createRequire } from "node:module";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseJson, readText } from "../../../src/monitor-api.ts";
import type { Sensor, Signal } from "../contracts.ts";
import { findPackage } from "../installed.ts";
import { failure } from "./programs.ts";
import { validSignals } from "./validate.ts";

/** Calls the default export and stores what it gives. It exits at once, whatever timers the script has left. */
const RUNNER = `
  const [file, answer] = process.argv.slice(1);
  import(require("node:url").pathToFileURL(file))
    .then(async (loaded) => {
      const sense = loaded.default?.default ?? loaded.default;
      if (typeof sense !== "function") throw new Error("its default export is not a function");
      require("node:fs").writeFileSync(answer, JSON.stringify(await sense()) ?? "null");
      process.exit(0);
    })
    .catch((error) => process.stderr.write("\\n" + (error?.message ?? error) + "\\n", () => process.exit(1)));`;

/** The script lies apart from the clone and sees its packages. All that it prints goes to stderr. */
const SHELL = `
  folder=$(mktemp -d) || exit
  trap 'rm -rf "$folder"' EXIT
  cat >"$folder/$1" && ln -s "$PWD/node_modules" "$folder/node_modules" || exit
  node -e "$2" "$folder/$1" "$folder/answer" >&2 || exit
  [ -e "$folder/answer" ] || { echo "it ended before its default export returned" >&2; exit 1; }
  cat "$folder/answer"`;

/** Runs the default export of a file of this host inside the sandbox, at the root of the clone. */
export function script<T = unknown>(path: string | URL): Sensor<T> {
  const file = typeof path === "string" ? resolve(path) : fileURLToPath(path);
  return async (repo) => {
    const source = readText(file);
    if (source === undefined) throw new Error(`The sensor's script does not exist: ${file}`);
    const input = /\.[cm]?ts$/.test(file) ? await withoutTypes(source, file) : source;
    const name = `sensor${extname(file).replace("ts", "js") || ".js"}`;
    const result = await repo.exec(["sh", "-c", SHELL, "sh", name, RUNNER], { input });
    if (result.exitCode !== 0) throw failure(`The script ${file}`, result);
    return validSignals(parseJson(result.stdout)) as Signal<T>[];
  };
}

interface Esbuild {
  transform(source: string, options: object): Promise<{ code: string }>;
}

/** Done on the host, so that the sandbox needs neither a recent Node nor tsx. */
async function withoutTypes(source: string, file: string): Promise<string> {
  const tsx = findPackage("tsx", file) ?? findPackage("tsx");
  if (tsx) {
    const esbuild = createRequire(join(tsx, "package.json"))("esbuild") as Esbuild;
    const format = file.endsWith(".cts") ? "cjs" : undefined;
    return (await esbuild.transform(source, { loader: "ts", sourcefile: file, target: "node20", format })).code;
  }
  const node: object & { stripTypeScriptTypes?: (source: string) => string } = process.getBuiltinModule("node:module");
  if (node.stripTypeScriptTypes) return node.stripTypeScriptTypes(source);
  throw new Error(`Node ${process.version} cannot read the TypeScript in ${file}. Run "npm install tsx".`);
}
