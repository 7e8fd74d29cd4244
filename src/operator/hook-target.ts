import { resolve } from "node:path";
import { type Target, targetFor } from "../agent/hook-files/target.ts";
import { type ClientName, DEFAULT_CLIENT } from "../settings/names.ts";
import { clientIn } from "../settings/schema.ts";
import { type Bot, openBot } from "../state/bot/open.ts";
import { messageOf } from "../system/fault.ts";
import { findRepo, type MonitorSchemas, type Repo } from "../system/git/repo.ts";
import { existingSettings } from "./init/settings.ts";

/** The hook file that the flags mean, and the bot that it serves. `fault` says why there is no bot at HEAD. */
export async function hookTarget(
  flags: Parameters<typeof targetFor>[1] & { client?: ClientName },
  { folder, repo, monitorSchemas }: { folder: string; repo: () => Promise<Repo>; monitorSchemas: MonitorSchemas },
): Promise<{ target: Target; bot?: Bot; fault?: string }> {
  const open = async (how: (found: Repo) => Promise<Bot | undefined>) =>
    how(findRepo(resolve(flags.dir ?? folder), { now: Date.now, readOnly: true, monitorSchemas }));
  const { bot, fault } = await open(openBot).then(
    (committed) => ({ bot: committed, fault: undefined }),
    async (error) => ({ bot: await open(uncommittedBot).catch(() => undefined), fault: messageOf(error) }),
  );
  const client = flags.client ?? (bot && clientIn(bot.settings)) ?? DEFAULT_CLIENT;
  return { target: await targetFor(client, flags, async () => (await repo()).root), bot, fault };
}

/** Between `init` and the first commit, the working tree has the only settings. */
async function uncommittedBot(repo: Repo): Promise<Bot | undefined> {
  const settings = await existingSettings(repo);
  return settings && { ...repo, settings };
}
