import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { templateModule } from "./build/templates.js";

/** These need the network or installed programs, so each is a folder of test/ with a run of its own, by its mode. */
const SUITES = { package: "package/", toolchains: "toolchains/", forges: "forges/", fix: "unit/monitors/fix/" };

function filesFor(mode) {
  const all = readdirSync(`${import.meta.dirname}/test`, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".test.ts"),
  );
  // The real agent clients run only under test/clients/support/offline.js, which sets this.
  const apart = [...Object.values(SUITES), ...(process.env.CLIENTS_PATH ? [] : ["clients/"])];
  const wanted = (path) =>
    SUITES[mode] ? path.startsWith(SUITES[mode]) : !apart.some((folder) => path.startsWith(folder));
  return all.filter(wanted).map((path) => `test/${path}`);
}

const replacesModules = (path) => /\bvi\.(mock|doMock)\(/.test(readFileSync(`${import.meta.dirname}/${path}`, "utf8"));

export default defineConfig(({ mode }) => {
  const files = filesFor(mode);
  // A fresh process for each file costs a quarter of the run, and only a file that replaces a module needs one.
  const project = (name, isolate) => ({
    plugins: [{ name: "templates", transform: (source, id) => (id.endsWith(".hbs") ? templateModule(source) : null) }],
    mode,
    test: {
      name,
      isolate,
      include: files.filter((path) => replacesModules(path) === isolate),
      // Gitea starts itself anew for each hook of each push, which is slow on a busy machine.
      testTimeout: mode === "forges" ? 240_000 : 90_000,
      hookTimeout: 60_000,
    },
  });
  return {
    test: {
      projects: [project("shared", false), project("alone", true)],
      globalSetup: mode === "toolchains" ? ["test/toolchains/support/install.js"] : [],
      // Most tests wait on child processes and timers, so more workers than cores pays.
      maxWorkers: 4,
    },
  };
});
