import type { Bot } from "../state/bot/open.ts";
import { SECOND } from "../system/time.ts";
import type { Runtime } from "./runtime.ts";

/** The adapter that `runtime.adapter` names. It connects to nothing until it is used. */
export async function runtimeFor(bot: Bot, lookLimit = 5 * SECOND): Promise<Runtime> {
  const deadlines = { look: Math.max(1, Math.round(lookLimit)), turn: 15 * SECOND, launch: 60 * SECOND };
  if (bot.settings.runtime.adapter === "tmux") return (await import("./tmux/adapter.ts")).tmuxRuntime(bot, deadlines);
  return (await import("./herdr/adapter.ts")).herdrRuntime(bot, deadlines);
}
