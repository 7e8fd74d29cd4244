import { command } from "../../command.ts";
import { restartByHand } from "../../operator/controls/steer.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { nudgeOutcome } from "./nudge.ts";

export const commands = [
  command({
    name: "restart",
    summary: "End the agent and its commands, and start it again in the same session",
    flags: { fresh: { help: "begin a new session, with none of the conversation" } },
    example: "restart --fresh",
    exits: "0 a new agent runs · 1 the old one could not be ended, the new one not started, or the bot is stopped",
    async run({ flags, ...call }) {
      const bot = await call.botOrLastGood();
      const fresh = flags.fresh === true;
      const { ended, started, nudged } = await restartByHand(bot, fresh);
      const { agent } = started;
      const lines = [`${ended.outcome === "stopped" ? "restarted" : "started"} · ${agent.detail}`];
      if (nudged) lines.push(nudgeOutcome(bot, nudged).text);
      return {
        text: lines.join("\n"),
        json: { ...started, ended: ended.outcome === "stopped", fresh, prompted: nudged?.outcome === "prompted" },
        warnings:
          agent.state === "dialog" ? [`The agent waits for your answer. Run: ${commandLine(bot, "attach")}`] : [],
      };
    },
  }),
];
