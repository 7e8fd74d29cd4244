import type { Bot, BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import { COMMANDS } from "./commands.ts";
import type { schema } from "./options.ts";

export const tests: BundledMonitor<typeof schema> = {
  name: "tests",
  summary: "Runs the project's tests after each edit, and reports regressions",
  options: OPTIONS.tests,
  run: async (bot) => (await import("./watch/in-bot.ts")).watchBot(bot),
  commands: COMMANDS,
  added: async (repo) => (await import("./agent/install.ts")).addToBot(repo),
  removed: async (repo) => (await import("./agent/install.ts")).removeFromBot(repo),
  hook: async (event) => (await import("./agent/hook.ts")).answerHook(event),
  pack: async (bot) => (await import("./agent/pack.ts")).packSections(await projectOf(bot)),
  holdsPush: async (bot) => (await import("./agent/protect.ts")).pushHold(await projectOf(bot)),
};

async function projectOf(bot: Bot) {
  return (await import("./project.ts")).openProject(bot.root, bot.now, { bot });
}
