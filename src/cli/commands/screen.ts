import { command } from "../../command.ts";
import { readAgentScreen } from "../../operator/controls/screen.ts";

export const commands = [
  command({
    name: "screen",
    summary: "Print what the agent shows, with the bot's secrets hidden",
    example: "screen",
    exits: "0 printed · 1 the agent is not running, or cannot be found",
    async run(call) {
      const shown = await readAgentScreen(await call.botOrLastGood());
      return { text: shown.screen, json: shown };
    },
  }),
];
