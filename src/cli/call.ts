import { resolve } from "node:path";
import { OPTIONS } from "../../monitors/options.ts";
import type { Call } from "../command.ts";
import { registerOptionSchemas } from "../settings/monitor-options.ts";
import type { Clock } from "../system/time.ts";
import type { Parsed } from "./parse.ts";

registerOptionSchemas(OPTIONS);

/** What a command is given. The repository and its settings are read only if it asks for them. */
export function callFor({ args, flags }: Extract<Parsed, { kind: "run" }>, now: Clock): Call {
  const folder = resolve(String(flags.directory ?? (process.env.OPSBOT_ROOT || ".")));
  const options = { now, readOnly: flags["dry-run"] === true };
  const repo = async () => (await import("../system/git/repo.ts")).findRepo(folder, options);
  const located = async () => {
    const { SETTINGS_FILE } = await import("../settings/schema.ts");
    return (await import("../system/git/repo.ts")).findRepoAndBlob(folder, options, SETTINGS_FILE);
  };
  return {
    args,
    flags: flags as Call["flags"],
    json: flags.json === true,
    folder,
    now,
    repo,
    bot: async () => (await import("../state/bot/open.ts")).openBot(...(await located())),
    botOrLastGood: async () => (await import("../state/bot/open.ts")).openBotOrLastGood(...(await located())),
  };
}
