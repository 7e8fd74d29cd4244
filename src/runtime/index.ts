import type { RuntimeName } from "../settings/names.ts";
import type { Bot } from "../state/bot/open.ts";
import { SECOND } from "../system/time.ts";
import { herdr } from "./herdr/index.ts";
import type { Adapter, Runtime } from "./runtime.ts";
import { tmux } from "./tmux/index.ts";

/** Every runtime. Other code asks this table and never compares a runtime's name. */
export const RUNTIMES: Record<RuntimeName, Adapter> = { herdr, tmux };

/** What `init` chooses when no runtime is installed: every distribution has a package of it. */
export const USUAL_RUNTIME: RuntimeName = "tmux";

/** The runtime that `runtime.adapter` names. It connects to nothing until it is used. */
export function runtimeFor(bot: Bot, lookLimit = 5 * SECOND): Promise<Runtime> {
  const limits = { look: Math.max(1, Math.round(lookLimit)), turn: 15 * SECOND, launch: 60 * SECOND };
  return RUNTIMES[bot.settings.runtime.adapter].load(bot, limits);
}
