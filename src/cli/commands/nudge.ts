import { command, DRY_RUN, IN_UNIT, type Reply } from "../../command.ts";
import { type NudgeResult, nudge, wake } from "../../liveness/nudge/act.ts";
import { nudgeAsUnit } from "../../liveness/nudge/unit.ts";
import type { Bot } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import { stamp } from "../../system/time.ts";

export const commands = [
  command({
    name: "nudge",
    summary: "Prompt the agent when the loop is quiet and the agent is idle",
    flags: {
      now: { help: "wake the loop although it is not quiet; a wake that must wait is kept" },
      reason: { value: "TEXT", help: "with --now: why, for the next check's log line" },
      ...DRY_RUN,
      ...IN_UNIT,
    },
    example: 'nudge --now --reason "the build failed"',
    exits: "0 prompted, declined or kept · 1 the agent cannot be reached (never with --now)",
    async run({ flags, ...call }) {
      if (flags.reason !== undefined && !flags.now) throw new Fault("unusable", "--reason goes with --now. Add it.");
      const bot = await call.botOrLastGood();
      return flags.now ? wakeReply(bot, flags.reason ?? "") : nudgeReply(bot, flags.unit === true);
    },
  }),
];

async function nudgeReply(bot: Bot, unit: boolean): Promise<Reply> {
  const { nudged, warnings } =
    unit && !bot.readOnly ? await nudgeAsUnit(bot) : { nudged: await nudge(bot), warnings: [] };
  const failed =
    nudged.outcome === "held"
      ? ["gone", "down", "unreachable"].includes(nudged.reason)
      : ["unconfirmed", "start-failed", "restart-failed", "gave-up"].includes(nudged.outcome);
  return { ...nudgeOutcome(bot, nudged), warnings, exit: failed ? "refused" : "done" };
}

async function wakeReply(bot: Bot, reason: string): Promise<Reply> {
  const nudged = await wake(bot, { reason, script: process.env.OPSBOT_SCRIPT });
  const reply = nudgeOutcome(bot, nudged);
  if (bot.readOnly) return reply;
  // Listeners written for the original tool try again until they see the word "woke".
  return { ...reply, text: `${reply.text} · ${nudged.outcome === "prompted" ? "woke the loop" : "the wake is kept"}` };
}

export function nudgeOutcome(bot: Bot, nudged: NudgeResult): Reply {
  const { agent } = bot.settings.runtime;
  const lead = {
    held: `no nudge · ${"reason" in nudged && nudged.reason}`,
    prompted: `${bot.readOnly ? "would nudge" : "nudged"} ${agent}`,
    unconfirmed: "unconfirmed",
    started: `${bot.readOnly ? "would start" : "started"} ${agent}`,
    "start-failed": `cannot start ${agent}`,
    restarted: `${bot.readOnly ? "would restart" : "restarted"} ${agent}`,
    "restart-failed": `cannot restart ${agent}`,
    "gave-up": "no more restarts",
  }[nudged.outcome];
  const next = nudged.outcome === "held" && nudged.next !== undefined ? stamp(nudged.next) : undefined;
  return { text: `${lead} · ${nudged.detail}`, json: { ...nudged, next } };
}
