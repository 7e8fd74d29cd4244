import { defineConfig } from "vitest/config";
import { templateModule } from "./build/templates.js";

export default defineConfig(({ mode }) => ({
  plugins: [{ name: "templates", transform: (source, id) => (id.endsWith(".hbs") ? templateModule(source) : null) }],
  test: {
    // Installing the package or the toolchains needs the network, so each has a run of its own.
    include: ["package", "toolchains"].includes(mode)
      ? [`test/${mode}/*.test.ts`]
      : ["test/**/*.test.ts", "!test/package/**", "!test/toolchains/**"],
    globalSetup: mode === "toolchains" ? ["test/toolchains/support/install.js"] : [],
    // The real agent clients run only under test/clients/support/offline.js, which sets this.
    exclude: process.env.CLIENTS_PATH ? [] : ["test/clients/**"],
    testTimeout: 90_000,
    hookTimeout: 60_000,
    // Most tests wait on child processes and timers, so more workers than cores pays.
    maxWorkers: 4,
  },
}));
