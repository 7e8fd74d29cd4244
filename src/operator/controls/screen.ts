import { rowsOf } from "../../clients/rows.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { AgentView } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { readSecrets, redactScreen } from "../../system/secrets.ts";
import { printable } from "../../system/text.ts";

/** What the agent shows, as plain text without the bot's secrets. */
export async function readAgentScreen(bot: Bot): Promise<{ agent: AgentView; screen: string }> {
  const { agent, capture } = await (await runtimeFor(bot)).screen();
  if (capture === undefined) throw new Fault("refused", `There is no screen to show: ${agent.detail}`);
  const text = rowsOf(capture)
    .map((row) => printable(row.text))
    .join("\n");
  return { agent, screen: redactScreen(text, readSecrets(bot.settings.name)).replace(/^\n+|\n+$/g, "") };
}
