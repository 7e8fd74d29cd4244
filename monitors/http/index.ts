import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { schema } from "./options.ts";

export const http: BundledMonitor<typeof schema> = {
  name: "http",
  summary: "Reports URLs that go down or come back, and certificates that are about to expire",
  span: "1m",
  setup: 'Name what to check in opsbot.json: "monitors": {"http": {"urls": ["https://example.com/health"]}}',
  options: OPTIONS.http,
  run: async (bot, options) => (await import("./probe.ts")).probeUrls(bot, options),
};
