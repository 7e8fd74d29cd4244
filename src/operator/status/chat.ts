import { chatLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { chatFile } from "../../state/chat.ts";
import { stamp } from "../../system/time.ts";

export interface ChatDetails {
  operators: string[];
  /** The last that was run. */
  lastCommand: { command: string; from: string; at: string } | null;
  /** How many messages have come from anyone else. */
  ignored: number;
  lastIgnored: { from: string; at: string } | null;
}

export function chatDetails(bot: Bot): ChatDetails {
  const { ignored } = chatFile.read(bot);
  return {
    operators: bot.settings.chat.operators,
    lastCommand: lastCommand(bot),
    ignored: ignored?.count ?? 0,
    lastIgnored: ignored ? { from: ignored.from, at: stamp(ignored.at) } : null,
  };
}

function lastCommand(bot: Bot): ChatDetails["lastCommand"] {
  for (const { command, from, at, outcome } of chatLog.backwards(bot)) {
    if (outcome === "ran") return { command, from, at: stamp(at) };
  }
  return null;
}
