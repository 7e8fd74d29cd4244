import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { installation } from "../../state/installation.ts";

/**
 * Where the bot's herdr server listens. Once units are installed, their environment replaces the caller's whole:
 * a variable that only this shell has would lead it to another server than theirs.
 */
export function socketPath(bot: Bot, environment: NodeJS.ProcessEnv = process.env): string {
  const { HERDR_SOCKET_PATH, HERDR_SESSION, XDG_CONFIG_HOME = "" } = installation.read(bot)?.environment ?? environment;
  const chosen = bot.settings.runtime.session;
  if (!chosen && HERDR_SOCKET_PATH) return resolve(bot.root, HERDR_SOCKET_PATH);

  const base = join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), ".config"), "herdr");
  const session = chosen || HERDR_SESSION || "default";
  return session === "default" ? join(base, "herdr.sock") : join(base, "sessions", session, "herdr.sock");
}
