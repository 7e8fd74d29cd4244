import { defineConfig } from "vitest/config";
import { templateModule } from "./build/templates.js";

export default defineConfig({
  plugins: [{ name: "templates", transform: (source, id) => (id.endsWith(".hbs") ? templateModule(source) : null) }],
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 90_000,
    hookTimeout: 60_000,
    // Most tests wait on child processes and timers, so more workers than cores pays.
    maxWorkers: 4,
  },
});
