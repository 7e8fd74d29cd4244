import type { Secret } from "../../alerts/channels/service.ts";
import { type Channel, SERVICES } from "../../alerts/channels/services.ts";

const NTFY_COMMANDS = { name: "NTFY_COMMAND_URL", help: "a second topic, to which only you can write" };

/** What a channel needs to both send and read. With `pairing`, Telegram's chat is learned and need not be given. */
export function twoWaySecrets(kind: Channel, pairing: boolean): readonly Secret[] {
  const { secrets, asBot } = SERVICES[kind];
  if (kind === "ntfy") return [...secrets, NTFY_COMMANDS];
  return (asBot?.secrets ?? secrets).filter(({ name }) => !(pairing && name === "TELEGRAM_CHAT_ID"));
}
