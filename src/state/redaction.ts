import { readSecrets, redact } from "../system/secrets.ts";
import type { Bot } from "./bot.ts";

/** Hides the bot's secrets in text that will be committed, sent or made an item. Half a secret is not found, so cut afterwards. */
export function withoutSecrets(bot: Bot, text: string): string {
  return text && redact(text, readSecrets(bot.settings.name));
}
