// Bundles the product into dist/. Every dynamic import becomes a chunk, so a command loads only what it uses.
// esbuild splits only ES modules, and Node starts CommonJS sooner, so each chunk is converted afterwards.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, transform } from "esbuild";
import { licenceNotices } from "./licences.js";
import { templateModule } from "./templates.js";

const root = join(import.meta.dirname, "..");
const outdir = join(root, "dist/lib");

const templates = {
  name: "templates",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.hbs$/ }, ({ path }) => ({ contents: templateModule(readFileSync(path, "utf8")) })),
};

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: { main: "src/cli/main.ts" },
  outdir,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  plugins: [templates],
  write: false,
  metafile: true,
  logLevel: "warning",
});

// Installed units may start at any moment, so the entry point is replaced last and old chunks go after that.
const isChunk = (file) => /-[A-Z0-9]{8}\.cjs$/.test(file.path);
mkdirSync(outdir, { recursive: true });
for (const file of outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a))) {
  const { code } = await transform(file.text, {
    format: "cjs",
    target: "node20.19",
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname" },
  });
  writeFileSync(`${file.path}.tmp`, code);
  renameSync(`${file.path}.tmp`, file.path);
}
const current = new Set(outputFiles.map((file) => basename(file.path)));
for (const name of readdirSync(outdir)) if (!current.has(name)) rmSync(join(outdir, name));

writeFileSync(join(root, "dist/THIRD-PARTY-NOTICES.txt"), licenceNotices(root, metafile));
