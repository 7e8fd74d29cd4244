import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { schema } from "./options.ts";

export const disk: BundledMonitor<typeof schema> = {
  name: "disk",
  summary: "Tells the operator when a disk runs low on space or inodes",
  span: "5m",
  options: OPTIONS.disk,
  run: async (bot, options) => (await import("./probe.ts")).probeDisks(bot, options),
};
