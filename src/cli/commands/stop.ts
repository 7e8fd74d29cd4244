import { command } from "../../command.ts";
import { stopBot } from "../../operator/controls/steer.ts";
import { commandLine } from "../../system/launcher/command-line.ts";

export const commands = [
  command({
    name: "stop",
    summary: "End the agent and its commands, with no cycle, restart or alert until start",
    flags: { reason: { value: "TEXT", help: "shown in status" } },
    example: 'stop --reason "the project is on hold"',
    exits: "0 stopped · 1 the bot is stopped, but its agent may still run",
    async run({ flags: { reason = "" }, ...call }) {
      const bot = await call.botOrLastGood();
      const ended = (await stopBot(bot, reason)).outcome === "stopped";
      const agent = ended ? "the agent was ended" : "the agent was not running";
      return {
        text: `stopped · ${agent} · to go on: ${commandLine(bot, "start")}`,
        json: { stopped: true, ended, reason },
      };
    },
  }),
];
