import { command } from "../../command.ts";
import { bareCheck, peek } from "../../loop/bare-check.ts";
import { checkReply, waitReply } from "./cycle.ts";

export const commands = [
  command({
    name: "check",
    summary: "Run the heartbeats, record what is new, and show it",
    flags: {
      "no-commit": { help: "leave logs/ uncommitted" },
      peek: { help: "show what is new, and record nothing" },
    },
    example: "check --peek",
    exits: "0 nothing new · 10 new items · 20 degraded · 30 someone else has the checkout",
    async run({ flags, json, ...call }) {
      const bot = await call.bot();
      const result = flags.peek ? await peek(bot) : await bareCheck(bot, !flags["no-commit"]);
      return result.result === "wait" ? waitReply(bot, result) : checkReply(result, json);
    },
  }),
];
