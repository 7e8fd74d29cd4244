// Builds `opsbot-core/control-loop`. Its code and types are CommonJS and the ES module only passes them on, so a
// program that both imports and requires it has one copy of each class.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { monitorApi } from "./monitor-api.js";
import { templates } from "./templates.js";

const ENTRY = "monitors/fix/library.ts";

/** Gives the bundle's metafile, for the licence notices. */
export async function buildLibrary(root) {
  const { peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const [types, { outputFiles, metafile }] = await Promise.all([
    declarations(root),
    build({
      absWorkingDir: root,
      entryPoints: [ENTRY],
      bundle: true,
      external: Object.keys(peerDependencies),
      platform: "node",
      target: "node20.19",
      format: "cjs",
      mainFields: ["module", "main"],
      define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
      plugins: [templates, monitorApi],
      write: false,
      metafile: true,
      logLevel: "warning",
    }),
  ]);
  const files = [
    ["package.json", '{ "type": "commonjs" }\n'],
    ...types,
    ["index.d.ts", `export * from "./types/${ENTRY.replace(/ts$/, "js")}";\n`],
    ["index.d.mts", 'export * from "./index.js";\n'],
    ["index.js", outputFiles[0].text],
    ["index.mjs", 'export * from "./index.js";\n'],
  ];
  // A loop may start at any moment, so no file is ever missing or half written.
  for (const [name, content] of files) {
    const path = join(root, "dist/control-loop", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.tmp`, content);
    renameSync(`${path}.tmp`, path);
  }
  return metafile;
}

/** The declaration files that the entry point leads to, each with its name. */
async function declarations(root) {
  const scratch = mkdtempSync(join(tmpdir(), "opsbot-types-"));
  try {
    const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", "build/tsconfig.library.json"];
    await promisify(execFile)(process.execPath, [...tsc, "--outDir", scratch], { cwd: root });
    const files = new Map();
    const wanted = new Set([ENTRY]);
    for (const source of wanted) {
      const name = source.replace(/ts$/, "d.ts");
      const text = readFileSync(join(scratch, name), "utf8").replace(/"(\.\.?\/[^"]+)\.ts"/g, (_, path) => {
        wanted.add(join(dirname(source), `${path}.ts`));
        return `"${path}.js"`;
      });
      files.set(join("types", name), text);
    }
    return files;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
