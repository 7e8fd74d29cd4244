import { command } from "../../command.ts";
import { pause } from "../../liveness/pausing.ts";
import { interruptAgent } from "../../operator/controls/steer.ts";
import { describePause } from "../../state/pause.ts";
import { messageOf } from "../../system/fault.ts";
import { stamp } from "../../system/time.ts";
import { asSpan } from "../values.ts";
import { interruptedText } from "./interrupt.ts";

export const commands = [
  command({
    name: "pause",
    summary: "Stop cycles, nudges, restarts and alerts for a while",
    flags: {
      for: { value: "SPAN", help: "how long (default: until resume)" },
      reason: { value: "TEXT", help: "shown to the agent and in status" },
      interrupt: { help: "also end the running turn; its items come back after the pause" },
    },
    example: 'pause --for 2h --reason "moving the database"',
    exits: "0 paused · 1 the bot is stopped, or it is paused and its turn could not be interrupted",
    async run({ flags, ...call }) {
      const { reason = "" } = flags;
      const span = flags.for === undefined ? undefined : asSpan("--for", flags.for);
      const bot = await call.botOrLastGood();
      const paused = await pause(bot, span, reason);
      const json = { paused: true, until: paused.until === null ? null : stamp(paused.until), reason };
      const text = describePause(paused, bot.settings);
      if (!flags.interrupt) return { text, json };
      try {
        const interrupted = await interruptAgent(bot);
        return { text: `${text}\n${interruptedText(interrupted)}`, json: { ...json, interrupt: interrupted.outcome } };
      } catch (error) {
        return { text, json: { ...json, interrupt: "failed" }, warnings: [messageOf(error)], exit: "refused" };
      }
    },
  }),
];
