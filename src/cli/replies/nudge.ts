import { nudge } from "../../liveness/nudge.ts";
import type { Bot } from "../../state/bot.ts";
import type { Reply } from "../command.ts";

export async function nudgeReply(bot: Bot, wake: string | undefined): Promise<Reply> {
  const nudged = await nudge(bot, wake);
  if (nudged.outcome === "held") {
    const unreachable = ["gone", "down", "unreachable"].includes(nudged.reason);
    return {
      text: `no nudge · ${nudged.reason} · ${nudged.detail}`,
      json: nudged,
      exit: unreachable ? "refused" : "done",
    };
  }
  if (nudged.outcome === "unconfirmed")
    return { text: `unconfirmed · ${nudged.detail}`, json: nudged, exit: "refused" };
  return {
    text: `${bot.readOnly ? "would nudge" : "nudged"} ${bot.settings.runtime.agent} · ${nudged.detail}`,
    json: nudged,
  };
}
