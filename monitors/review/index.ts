import type { BundledMonitor } from "../../src/index.ts";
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
    return `${(await import("./store/pending.ts")).pendingReviews(place).length} pending`;
  },
  commands: COMMANDS,
};
