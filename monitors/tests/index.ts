import type { BundledMonitor } from "../../src/index.ts";
import { OPTIONS } from "../options.ts";
import { COMMANDS } from "./commands.ts";
import type { schema } from "./options.ts";

export const tests: BundledMonitor<typeof schema> = {
  name: "tests",
  summary: "Runs the project's tests after each edit, and reports regressions",
  options: OPTIONS.tests,
  run: async (bot) => (await import("./watch/in-bot.ts")).watchBot(bot),
  commands: [...COMMANDS],
};
