import type { Reply } from "../../command.ts";
import { type NudgeResult, nudge, wake } from "../../liveness/nudge/act.ts";
import type { Bot } from "../../state/bot/open.ts";
import { stamp } from "../../system/time.ts";

const asUnit = () => import("../../liveness/nudge/unit.ts");

export async function nudgeReply(bot: Bot, unit: boolean): Promise<Reply> {
  const { nudged, warnings } =
    unit && !bot.readOnly ? await (await asUnit()).nudgeAsUnit(bot) : { nudged: await nudge(bot), warnings: [] };
  const failed =
    nudged.outcome === "held"
      ? ["gone", "down", "unreachable"].includes(nudged.reason)
      : ["unconfirmed", "start-failed", "restart-failed", "gave-up"].includes(nudged.outcome);
  return { ...described(bot, nudged), warnings, exit: failed ? "refused" : "done" };
}

export async function wakeReply(bot: Bot, reason: string): Promise<Reply> {
  const nudged = await wake(bot, { reason, script: process.env.OPSBOT_SCRIPT });
  const reply = described(bot, nudged);
  if (bot.readOnly) return reply;
  // Listeners written for the original tool try again until they see the word "woke".
  return { ...reply, text: `${reply.text} · ${nudged.outcome === "prompted" ? "woke the loop" : "the wake is kept"}` };
}

export async function awaitWakeReply(bot: Bot): Promise<Reply> {
  const nudged = await (await asUnit()).awaitWake(bot);
  return nudged ? described(bot, nudged) : { text: "", json: null };
}

export function described(bot: Bot, nudged: NudgeResult): Reply {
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
  const next = "nextAt" in nudged && nudged.nextAt !== undefined ? stamp(nudged.nextAt) : undefined;
  return { text: `${lead} · ${nudged.detail}`, json: { ...nudged, next } };
}
