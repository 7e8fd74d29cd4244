import type { Bot } from "../state/bot/open.ts";
import { requestRun } from "../state/flags.ts";
import { type Item, markShown } from "../state/items.ts";
import { type Progress, progress } from "../state/progress.ts";
import { updateWakes, withRequest } from "../state/wakes.ts";
import type { Checked } from "./check.ts";

/** A check's result on its way to the agent. Nothing counts as shown until `confirm` says that it was written out. */
export interface CheckResult {
  result: "checked";
  bot: Bot;
  checked: Checked;
  inCycle: boolean;
  confirm(shown: readonly Item[]): Promise<void>;
}

export function checkResult(bot: Bot, checked: Checked, cycle: Progress | undefined): CheckResult {
  const confirm = async (shown: readonly Item[]) => {
    await markShown(bot, shown, cycle?.serial);
    if (shown.length < checked.items.length || checked.unread?.size) {
      const request = { reason: "more items are waiting" };
      await updateWakes(bot, (wakes) => withRequest(wakes, request, bot.settings, bot.now()));
    }
    if (cycle) {
      const degraded = cycle.degraded || checked.line.outcome === "degraded";
      await progress.update(bot, (latest) =>
        latest.serial === cycle.serial
          ? { ...latest, beginner: undefined, checkedAt: checked.at, readUpTo: checked.readUpTo, degraded }
          : latest,
      );
    }
    requestRun(bot, "nudge", "watchdog");
  };
  return { result: "checked", bot, checked, inCycle: cycle !== undefined, confirm };
}
