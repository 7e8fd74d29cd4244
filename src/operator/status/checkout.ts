import { existsSync } from "node:fs";
import { join } from "node:path";
import { installedBots } from "../../infra/installed/files.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { openBotOrLastGood } from "../../state/bot/open.ts";
import type { Repo } from "../../system/git/repo.ts";
import { HOUR } from "../../system/time.ts";
import { readHistory } from "../report/history.ts";
import { readStatus, type Status, unreadableStatus } from "./status.ts";
import { type Hour, STRIP_HOURS, stripOf } from "./strip.ts";

/** How the bot in a checkout stands, with its last hours. Undefined if the checkout is no bot. */
export async function readCheckoutStatus(repo: Repo): Promise<{ status: Status; hours: Hour[] } | undefined> {
  try {
    const bot = await openBotOrLastGood({ ...repo, readOnly: true });
    const status = await readStatus(bot);
    const now = bot.now();
    return { status, hours: stripOf(readHistory(bot, now - STRIP_HOURS * HOUR, now), now) };
  } catch (error) {
    const name = installedBots().find(({ root }) => root === repo.root)?.name;
    if (!name && !existsSync(join(repo.root, SETTINGS_FILE))) return undefined;
    return { status: unreadableStatus({ ...repo, name }, error), hours: [] };
  }
}
