import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import type { options } from "./options.ts";

export const deadman: BundledMonitor<typeof options> = {
  name: "deadman",
  summary: "Ping a Healthchecks-style URL, so that a dead host or channel is noticed",
  span: "5m",
  setup: "Put the ping URL in the bot's secrets file as DEADMAN_URL=…, and try it with: monitor run deadman",
  options: OPTIONS.deadman,
  run: async (bot, given) => (await import("./run.ts")).report(bot, given),
};
