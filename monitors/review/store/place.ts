import { realpathSync } from "node:fs";
import { join } from "node:path";
import { type Bot, type Clock, findProject, stateHome } from "../../../src/monitor-api.ts";
import { OPTIONS } from "../../options.ts";
import { type Settings, settingsFor } from "../settings.ts";

/** A project, and where its reviews are kept. Outside a bot, projects share the folder. */
export interface Place {
  root: string;
  stateDir: string;
  bot: Bot | undefined;
  settings: Settings;
  now: Clock;
}

export function placeFor(root: string, bot: Bot | undefined, settings: Settings, now: Clock): Place {
  const stateDir = settings.state_dir ?? (bot ? join(bot.stateDir, "review") : join(stateHome(), "opsbot/review"));
  return { root: realpathSync(root), stateDir, bot, settings, now };
}

/** For the checkout around `folder`, or for the folder itself outside git. */
export async function openPlace(folder: string, now: Clock): Promise<Place> {
  const { root, bot } = await findProject(folder, { now, monitorSchemas: OPTIONS });
  return placeFor(root, bot, settingsFor(bot, process.env), now);
}
