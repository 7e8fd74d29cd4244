import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { progress } from "../state/progress.ts";
import { Fault } from "../system/fault.ts";
import { commandLine } from "../system/launcher/command-line.ts";
import { requireOwnLock } from "./end.ts";

/** Declares that the open cycle will take `span` more, and gives the time until which it may. */
export async function extendCycle(bot: Bot, span: number): Promise<number> {
  if (!requireOwnLock(bot, "extend").progress) {
    throw new Fault("refused", `Another tool began this cycle. Begin a new one: ${commandLine(bot, "cycle begin")}`);
  }
  const extendedUntil = bot.now() + span;
  await progress.update(bot, (latest) => ({ ...latest, extendedUntil }));
  requestRun(bot, "nudge", "watchdog");
  return extendedUntil;
}
