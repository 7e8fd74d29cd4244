import { command } from "../../command.ts";
import { startAgent } from "../../operator/agent.ts";
import { CLIENT_NAMES, DEFAULT_CLIENT } from "../../settings/names.ts";
import { thenAttached } from "./attach.ts";
import { nudgeOutcome } from "./nudge.ts";

export const commands = [
  command({
    name: "start",
    summary: "Start the agent if it is gone, resuming the loop's session, and prompt it; end a stop",
    flags: {
      client: {
        value: "CLIENT",
        choices: CLIENT_NAMES,
        help: `default: runtime.client, else the loop's last, else ${DEFAULT_CLIENT}`,
      },
      "no-attach": { help: "on a terminal, do not go on to the agent" },
    },
    example: "start",
    exits: "0 it runs · 1 it could not be started",
    async run({ flags, json, ...call }) {
      const bot = await call.botOrLastGood();
      const { started, nudged } = await startAgent(bot, flags.client);
      const lines = [`${started.outcome === "started" ? "started" : "already there"} · ${started.agent.detail}`];
      if (nudged) lines.push(nudgeOutcome(bot, nudged).text);
      const reply = { text: lines.join("\n"), json: { ...started, prompted: nudged?.outcome === "prompted" } };
      return json || flags["no-attach"] ? reply : thenAttached(bot, reply);
    },
  }),
];
