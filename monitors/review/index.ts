import type { BundledMonitor } from "../../src/monitor-api.ts";
import { OPTIONS } from "../options.ts";
import { COMMANDS } from "./commands.ts";
import type { schema } from "./options.ts";

export const review: BundledMonitor<typeof schema> = {
  name: "review",
  summary: "Has a second model review the agent's session, and the agent answer its findings",
  span: "5m",
  options: OPTIONS.review,
  run: async (bot) => {
    const place = await (await import("./store/place.ts")).openPlace(bot.root, bot.now);
    return (await import("./bot.ts")).reportToBot(place);
  },
  commands: COMMANDS,
  added: async (repo) => (await import("./agent/install.ts")).addToBot(repo),
  removed: async (repo) => (await import("./agent/install.ts")).removeFromBot(repo),
  hook: async (event) => (await import("./agent/hook.ts")).answerHook(event),
};
