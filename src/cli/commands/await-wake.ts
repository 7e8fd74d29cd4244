import { command } from "../../command.ts";
import { awaitWake } from "../../liveness/nudge/unit.ts";
import { nudgeOutcome } from "./nudge.ts";

export const commands = [
  command({
    name: "await-wake",
    summary: "Wait until a kept wake can be delivered",
    example: "await-wake",
    internal: true,
    async run(call) {
      const bot = await call.botOrLastGood();
      const result = await awaitWake(bot);
      return result ? nudgeOutcome(bot, result) : { text: "", json: null };
    },
  }),
];
