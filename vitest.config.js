// Each project is a folder of test/. docs/internals/testing.md says what each needs, and which command runs it.
import { defineConfig } from "vitest/config";
import { templateModule } from "./build/templates.js";

// An agent that runs the tests has variables that name its own session and inbox. No worker may inherit them.
for (const name of Object.keys(process.env)) if (/^(CLAUDE|CODEX)/.test(name)) delete process.env[name];

const MOCKED = "test/unit/**/*.mocked.test.ts";
const SLOW = "test/unit/**/*.slow.test.ts";
const SYSTEMD_CORE = "test/systemd/core/**/*.test.ts";

const project = (name, options) => ({
  plugins: [{ name: "templates", transform: (source, id) => (id.endsWith(".hbs") ? templateModule(source) : null) }],
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    // A fresh process for each file costs a quarter of the run, and only a file that replaces a module needs one.
    isolate: false,
    testTimeout: 90_000,
    hookTimeout: 60_000,
    ...options,
  },
});

export default defineConfig({
  test: {
    projects: [
      project("unit", { exclude: [MOCKED, SLOW] }),
      project("unit-slow", { include: [SLOW] }),
      project("mocked", { include: [MOCKED], isolate: true }),
      project("systemd-core", { include: [SYSTEMD_CORE] }),
      project("systemd", { exclude: [SYSTEMD_CORE] }),
      project("stress"),
      project("package"),
      project("toolchains", { globalSetup: ["test/toolchains/support/install.js"] }),
      // A file starts several clients at once, so `npm run test:clients` takes two workers. More only starve each other.
      project("clients"),
      // Gitea starts itself anew for each hook of each push, which is slow on a busy machine.
      project("forges", { testTimeout: 240_000 }),
    ],
    // Most tests wait on child processes and timers, so more workers than cores pays.
    maxWorkers: 4,
  },
});
