import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { schema } from "./options.ts";

export const files: BundledMonitor<typeof schema> = {
  name: "files",
  summary: "Reports each new line in a file, and each new file in a folder",
  setup: 'Name what to watch in opsbot.json: "monitors": {"files": {"paths": ["/var/log/app.log"]}}',
  options: OPTIONS.files,
  run: async (bot, options) => (await import("./watch.ts")).watchFiles(bot, options),
};
