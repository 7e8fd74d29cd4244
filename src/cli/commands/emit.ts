import { command } from "../../command.ts";
import { emitLines } from "../../loop/items/emit.ts";
import { Fault } from "../../system/fault.ts";
import { MAX_OUTPUT } from "../../system/process/child.ts";
import { count } from "../../system/text.ts";
import { stamp } from "../../system/time.ts";
import { readInput } from "../input.ts";
import { nudgeOutcome } from "./nudge.ts";

export const commands = [
  command({
    name: "emit",
    summary: "Put an item, or NDJSON items from stdin, in the inbox and wake the loop",
    flags: {
      key: { value: "KEY", help: "what makes the item new; a key that was seen before is dropped" },
      text: { value: "TEXT", help: "what the agent reads" },
      "no-wake": { help: "leave it for the next cycle" },
    },
    example: 'emit --key build:1042 --text "Build 1042 failed."',
    async run({ flags, ...call }) {
      const { key, text } = flags;
      const bot = await call.botOrLastGood();
      if ((key === undefined) !== (text === undefined) || (key === undefined && process.stdin.isTTY)) {
        throw new Fault("unusable", "Give both --key and --text, or NDJSON items on stdin.");
      }
      const lines =
        key === undefined
          ? await readInput(MAX_OUTPUT)
          : JSON.stringify({ key, at: stamp(bot.now()), from: process.env.OPSBOT_SCRIPT, text });
      const { stored, known, fault, nudged } = await emitLines(bot, lines, { wake: !flags["no-wake"] });
      const facts = [
        `${count(stored, "item")} in the inbox`,
        known > 0 && `${known} seen before`,
        nudged && nudgeOutcome(bot, nudged).text,
      ];
      const problem = key === undefined ? fault : fault?.replace(/^line 1 is malformed: /, "");
      return {
        text: facts.filter(Boolean).join(" · "),
        json: { stored, known, woken: nudged?.outcome === "prompted" },
        warnings: problem ? [`opsbot-core: Not stored: ${problem}.`] : [],
        exit: problem ? "unusable" : "done",
      };
    },
  }),
];
