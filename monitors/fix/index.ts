import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { schema } from "./options.ts";

export const fix: BundledMonitor<typeof schema> = {
  name: "fix",
  summary: "Runs a control loop, which has an agent fix one kind of fault in a pull request",
  span: "1h",
  timeoutSeconds: 3600,
  options: OPTIONS.fix,
  added: async (repo) => (await import("./bot/scaffold.ts")).scaffold(repo),
  run: async (bot, options) => (await import("./probe.ts")).probeLoop(bot, options),
};
