import { install, type Outcome } from "../../infra/install/install.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type HookFileChange, refreshHookFile, targetsOf } from "./hook-files.ts";
import { refreshSyncScript } from "./sync-script.ts";
import { hasUnits } from "./units.ts";

export interface UpgradeResult {
  /** Null for a bot that has no units, and gets none. */
  units: Outcome | null;
  hooks: HookFileChange[];
  /** The unedited sync scripts that were replaced, from the root. */
  scripts: string[];
}

/** Brings all that the bot has installed up to this copy of the package, and to its settings. The agent runs on. */
export async function upgrade(bot: Bot): Promise<UpgradeResult> {
  // The units go first, because a refusal there leaves everything as it was.
  const units = hasUnits(bot) ? await install(bot) : null;
  const targets = [...targetsOf(bot, "project"), ...targetsOf(bot, "global")];
  const hooks = targets.map((target) => refreshHookFile(target, bot.settings, bot.readOnly));
  return { units, hooks, scripts: refreshSyncScript(bot) };
}
