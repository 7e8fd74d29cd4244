import { resolve } from "node:path";
import { OPTIONS } from "../../monitors/options.ts";
import type { Call } from "../command.ts";
import { previewRecord } from "../ledger/branch/restore.ts";
import { type Bot, openBot, openBotOrLastGood } from "../state/bot/open.ts";
import { migrateLogs } from "../state/store/migrate.ts";
import { findRepo } from "../system/git/repo.ts";
import type { Clock } from "../system/time.ts";
import type { Parsed } from "./parse.ts";

/** What a command is given. The repository and its settings are read only if it asks for them. */
export function callFor({ args, flags }: Extract<Parsed, { kind: "run" }>, now: Clock): Call {
  const folder = resolve(String(flags.directory ?? (process.env.OPSBOT_ROOT || ".")));
  const options = { now, readOnly: flags["dry-run"] === true, monitorSchemas: OPTIONS };
  return {
    args,
    flags: flags as Call["flags"],
    json: flags.json === true,
    folder,
    now,
    monitorSchemas: OPTIONS,
    async repo() {
      const repo = findRepo(folder, options);
      await migrateLogs(repo);
      return repo;
    },
    bot: async () => withRecord(await openBot(findRepo(folder, options))),
    botOrLastGood: async () => withRecord(await openBotOrLastGood(findRepo(folder, options))),
  };
}

async function withRecord(bot: Bot): Promise<Bot> {
  await previewRecord(bot);
  return bot;
}
