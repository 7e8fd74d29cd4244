import { command, DRY_RUN, IN_UNIT, type Reply } from "../../command.ts";
import { checkHold } from "../../liveness/next-check.ts";
import { type NudgeResult, nudge, wake } from "../../liveness/nudge/act.ts";
import { nudgeAsUnit } from "../../liveness/nudge/unit.ts";
import { checkNow } from "../../loop/unit-check.ts";
import type { Bot } from "../../state/bot/open.ts";
import { clockOf } from "../../state/clock.ts";
import { Fault } from "../../system/fault.ts";
import { stamp } from "../../system/time.ts";

export const commands = [
  command({
    name: "nudge",
    summary: "Prompt the agent when the loop is quiet and the agent is idle",
    flags: {
      now: { help: "wake the loop, or on systemd's clock check now; a wake that must wait is kept" },
      reason: { value: "TEXT", help: "with --now: why, for the next check's log line" },
      force: { help: "skip the cooldown and any other wait for a time, but no guard" },
      ...DRY_RUN,
      ...IN_UNIT,
    },
    example: 'nudge --now --reason "the build failed"',
    exits: "0 prompted, declined or kept · 1 the agent cannot be reached (never with --now)",
    async run({ flags, ...call }) {
      if (flags.reason !== undefined && !flags.now) throw new Fault("unusable", "--reason goes with --now. Add it.");
      if (flags.force && (flags.now || flags.unit))
        throw new Fault("unusable", `--force does not go with --${flags.now ? "now" : "unit"}. Leave one out.`);
      const bot = await call.botOrLastGood();
      if (!flags.now) return nudgeReply(bot, flags);
      return (clockOf(bot) === "systemd" ? checkNowReply : wakeReply)(bot, flags.reason ?? "");
    },
  }),
];

async function nudgeReply(bot: Bot, { unit, force }: { unit?: boolean; force?: boolean }): Promise<Reply> {
  const { nudged, warnings } =
    unit && !bot.readOnly ? await nudgeAsUnit(bot) : { nudged: await nudge(bot, force), warnings: [] };
  const failed =
    nudged.outcome === "held"
      ? ["gone", "down", "unreachable"].includes(nudged.reason)
      : ["unconfirmed", "start-failed", "restart-failed", "gave-up"].includes(nudged.outcome);
  return { ...nudgeOutcome(bot, nudged), warnings, exit: failed ? "refused" : "done" };
}

async function wakeReply(bot: Bot, reason: string): Promise<Reply> {
  const nudged = await wake(bot, { reason, script: process.env.OPSBOT_SCRIPT });
  return bot.readOnly ? nudgeOutcome(bot, nudged) : listenerReply(bot, nudged);
}

async function checkNowReply(bot: Bot, reason: string): Promise<Reply> {
  if (bot.readOnly) {
    const detail = "it would check the inputs, and prompt only if there is work";
    return nudgeOutcome(bot, { outcome: "held", ...(checkHold(bot) ?? { reason: "active", detail }) });
  }
  const done = await checkNow(bot, reason);
  if (done.result === "held") return listenerReply(bot, { outcome: "held", reason: done.reason, detail: done.detail });
  if (done.nudged) return listenerReply(bot, done.nudged);
  const failed = done.line.failed.map(({ input }) => `, and ${input} failed`).join("");
  return listenerReply(
    bot,
    { outcome: "held", reason: "active", detail: `there is no work${failed}` },
    "woke the check",
  );
}

/** Listeners written for the original tool try again until they see the word "woke". */
function listenerReply(bot: Bot, nudged: NudgeResult, unprompted = "the wake is kept"): Reply {
  const reply = nudgeOutcome(bot, nudged);
  return { ...reply, text: `${reply.text} · ${nudged.outcome === "prompted" ? "woke the loop" : unprompted}` };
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
    interrupted: `${bot.readOnly ? "would interrupt" : "interrupted"} ${agent}`,
    "stall-ended": `${bot.readOnly ? "would end" : "ended"} the stalled turn of ${agent}`,
    "stall-remains": `cannot get ${agent} going`,
    "menu-closed": `${bot.readOnly ? "would close" : "closed"} the limit's menu of ${agent}`,
    compacted: `${bot.readOnly ? "would send" : "sent"} /compact to ${agent}`,
  }[nudged.outcome];
  const next = nudged.outcome === "held" && nudged.next !== undefined ? stamp(nudged.next) : undefined;
  return { text: `${lead} · ${nudged.detail}`, json: { ...nudged, next } };
}
