// Runs the named benchmarks, or all. Each is a file NAME.bench.ts here, whose default export gives its report.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const SUFFIX = ".bench.ts";
const here = import.meta.dirname;
const known = readdirSync(here)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);

const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(", ")}`);
  process.exit(2);
}
for (const name of asked.length > 0 ? asked : known) console.log(`## ${name}\n\n${await run(name)}\n`);

/** Node 20 cannot run TypeScript. The bundle lies in the checkout, so that it finds the packages. */
async function run(name) {
  const folder = mkdtempSync(join(here, "../dist/bench-"));
  const outfile = join(folder, `${name}.mjs`);
  try {
    await build({
      entryPoints: [join(here, name + SUFFIX)],
      outfile,
      bundle: true,
      packages: "external",
      loader: { ".hbs": "text" },
      format: "esm",
      platform: "node",
      target: "node20.19",
    });
    return await (await import(pathToFileURL(outfile).href)).default();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
