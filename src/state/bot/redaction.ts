import type { Repo } from "../../system/git/repo.ts";
import { readSecrets, redact } from "../../system/secrets.ts";
import type { Bot } from "./open.ts";

/**
 * Hides the bot's secrets in text that will be committed, sent or made an item. Half a secret is not found, so cut the
 * text afterwards. A repository without usable settings has no secrets file.
 */
export function withoutSecrets(bot: Bot | Repo, text: string): string {
  return text && "settings" in bot ? redact(text, readSecrets(bot.settings.name)) : text;
}
