// Bundles the product into dist/. A module behind a dynamic import runs only when a command asks for it.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { recordBytecode } from "./bytecode.js";
import { buildLibrary } from "./library.js";
import { licenceNotices } from "./licences.js";
import { monitorApi } from "./monitor-api.js";
import { templates } from "./templates.js";

const root = join(import.meta.dirname, "..");
const outdir = join(root, "dist/lib");

/** Large, and of no use to an idle bot, so each is a bundle of its own that is read only when it is imported. */
const LIBRARIES = [
  "execa",
  "proper-lockfile",
  "chokidar",
  "croner",
  "jsonc-parser",
  "handlebars/runtime.js",
  "@anthropic-ai/sdk",
  "tinyglobby",
  "yaml",
  "@secretlint/secretlint-rule-preset-recommend",
];
const entries = [
  ["cli", "./src/cli/main.ts"],
  ["idle", "./src/cli/idle.ts"],
  ["hook", "./src/cli/hook.ts"],
  ...LIBRARIES.map((name) => [name, name]),
];

/** The SDK imports this to verify webhooks, which we never receive, and it comes with no licence text to ship. */
const withoutWebhooks = {
  name: "without-webhooks",
  setup(bundler) {
    bundler.onResolve({ filter: /^standardwebhooks$/ }, ({ path }) => ({ path, namespace: "left-out" }));
    bundler.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "module.exports = {};" }));
  },
};

const [library, ...built] = await Promise.all([
  buildLibrary(root),
  ...entries.map(([name, path]) => bundle(name, path)),
]);
const bundles = Object.fromEntries(built.map(({ name, file }) => [name, file]));
const sources = new Map(built.map(({ file, code }) => [file, code]));
const loader = readFileSync(join(root, "build/loader.cjs"), "utf8").replace(
  'JSON.parse("BUNDLES")',
  JSON.stringify(bundles),
);
const files = new Map([...sources, ...recordBytecode(bundles, sources), ["main.cjs", loader]]);

// Installed units may start at any moment, so the entry point is replaced last and old bundles go after that.
// V8 does not check bytecode for damage, so it is synced before it gets its name.
mkdirSync(outdir, { recursive: true });
for (const [name, content] of files) {
  writeFileSync(join(outdir, `${name}.tmp`), content, { flush: true });
  renameSync(join(outdir, `${name}.tmp`), join(outdir, name));
}
for (const name of readdirSync(outdir)) if (!files.has(name)) rmSync(join(outdir, name));

const outputs = Object.assign({}, library.outputs, ...built.map(({ metafile }) => metafile.outputs));
writeFileSync(join(root, "dist/THIRD-PARTY-NOTICES.txt"), licenceNotices(root, { outputs }));

async function bundle(name, path) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { [name.split("/")[0].replace("@", "")]: path },
    // V8 takes bytecode for any source of the same length, so the name has to tell one build from another.
    entryNames: "[name]-[hash]",
    outdir,
    bundle: true,
    external: LIBRARIES.includes(name) ? [] : LIBRARIES,
    // proper-lockfile works as well on Node's own, and then loads in half the time.
    alias: { "graceful-fs": "node:fs" },
    format: "cjs",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname", "import.meta.url": "__dirname" },
    banner: { js: '(function (module, require, __dirname) {"use strict"; var exports = module.exports;' },
    footer: { js: "})" },
    minifyWhitespace: true,
    minifySyntax: true,
    // Our own names are kept, so that the stack of an unexpected error can be read.
    minifyIdentifiers: LIBRARIES.includes(name),
    lineLimit: 200,
    plugins: [templates, monitorApi, withoutWebhooks],
    write: false,
    metafile: true,
    logLevel: "warning",
  });
  // esbuild escapes all but regular expressions. Pure ASCII is quick to decode, and takes half the memory.
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const code = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  return { name, file: basename(outputFiles[0].path), code, metafile };
}
