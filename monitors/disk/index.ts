import type { BundledMonitor } from "../../src/index.ts";
import type { schema } from "./options.ts";

export const disk: BundledMonitor<typeof schema> = {
  name: "disk",
  summary: "Tells the operator when a disk runs low on space or inodes",
  span: "5m",
  options: async () => (await import("./options.ts")).schema,
  run: async (bot, options) => (await import("./probe.ts")).probeDisks(bot, options),
};
