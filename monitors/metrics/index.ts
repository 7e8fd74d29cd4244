import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { options } from "./options.ts";

export const metrics: BundledMonitor<typeof options> = {
  name: "metrics",
  summary: "Write the bot's metrics for node_exporter's textfile collector",
  span: "1m",
  setup: "Set monitors.metrics.directory to the collector's folder, and let this user write there.",
  options: OPTIONS.metrics,
  run: async (bot, given) => (await import("./run.ts")).writeMetrics(bot, given.directory),
};
