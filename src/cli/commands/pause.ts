import { command } from "../../command.ts";
import { pause } from "../../liveness/pausing.ts";
import { describePause } from "../../state/pause.ts";
import { stamp } from "../../system/time.ts";
import { asSpan } from "../values.ts";

export const commands = [
  command({
    name: "pause",
    summary: "Stop cycles, nudges, restarts and alerts for a while",
    flags: {
      for: { value: "SPAN", help: "how long (default: until resume)" },
      reason: { value: "TEXT", help: "shown to the agent and in status" },
    },
    example: 'pause --for 2h --reason "moving the database"',
    async run({ flags, ...call }) {
      const { reason = "" } = flags;
      const span = flags.for === undefined ? undefined : asSpan("--for", flags.for);
      const bot = await call.botOrLastGood();
      const paused = await pause(bot, span, reason);
      const json = { paused: true, until: paused.until === null ? null : stamp(paused.until), reason };
      return { text: describePause(paused, bot.settings), json };
    },
  }),
];
