import { withdrawQuestion } from "../../alerts/questions.ts";
import { approvalsFile, endApproval } from "../../state/approvals.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withState } from "../../state/store/state-file.ts";
import { processState } from "../../system/process/identity.ts";

/** Ends the requests whose hook was killed, as by an interrupt or a restart, so that no channel gets a dead code later. */
export async function withdrawAbandoned(bot: Bot): Promise<void> {
  const abandoned = approvalsFile.read(bot).requests.filter(({ end, hook }) => !end && processState(hook) === "gone");
  for (const { code, expires } of abandoned) {
    await withState(bot, () => {
      withdrawQuestion(bot, code);
      endApproval(bot, code, { how: "withdrawn", at: Math.min(bot.now(), expires) });
    });
  }
}
