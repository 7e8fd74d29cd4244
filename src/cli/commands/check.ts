import { command, IN_UNIT, type Reply } from "../../command.ts";
import { bareCheck, peek } from "../../loop/bare-check.ts";
import { checkAsUnit } from "../../loop/unit-check.ts";
import type { Bot } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { count } from "../../system/text.ts";
import { monitorsHoldPush } from "../monitor-parts.ts";
import { checkReply, waitReply } from "./cycle.ts";
import { nudgeOutcome } from "./nudge.ts";

export const commands = [
  command({
    name: "check",
    summary: "Run the heartbeats, record what is new, and show it",
    flags: {
      "no-commit": { help: "leave logs/ uncommitted" },
      peek: { help: "show what is new, and record nothing" },
      ...IN_UNIT,
    },
    example: "check --peek",
    exits: "0 nothing new · 10 new items · 20 degraded · 30 someone else has the checkout",
    async run({ flags, json, ...call }) {
      if (flags.unit && (flags.peek || flags["no-commit"]))
        throw new Fault("unusable", "--unit goes with neither --peek nor --no-commit. Leave one out.");
      if (flags.unit) return unitReply(await call.botOrLastGood());
      const bot = await call.bot();
      const result = flags.peek ? await peek(bot) : await bareCheck(bot, !flags["no-commit"]);
      return result.result === "wait" ? waitReply(bot, result) : checkReply(result, json);
    },
  }),
];

/** It exits 0 whatever the check found, or the unit would count as failed. Items stay out of the journal. */
async function unitReply(bot: Bot): Promise<Reply> {
  const { done, warnings } = await checkAsUnit(bot, () => monitorsHoldPush(bot));
  if (done?.result !== "checked") {
    const who = done?.detail ?? "the agent keeps the time";
    return { text: `no check · ${who}`, json: { outcome: "wait", who }, warnings };
  }
  const { line, nudged } = done;
  const facts = [
    line.outcome,
    line.new > 0 && count(line.new, "item"),
    ...line.failed.map(({ input }) => `${input} failed`),
    `next check ${line.due}`,
    nudged && nudgeOutcome(bot, nudged).text,
  ];
  return {
    text: facts.filter(Boolean).join(" · "),
    json: { ...line, woken: nudged?.outcome === "prompted" },
    warnings,
  };
}
