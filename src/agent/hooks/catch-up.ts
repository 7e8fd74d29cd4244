import type { Bot } from "../../state/bot/open.ts";
import { loopSession } from "../../state/sessions.ts";

/** Brings the loop's session up to date before anything is decided from it. It never throws. */
export async function catchUp(bot: Bot): Promise<void> {
  if (loopSession(bot)?.turn?.state !== "running") return;
  try {
    await (await import("./session.ts")).readEnding(bot);
  } catch {
    // An unreadable transcript leaves the fixed limits, which need none.
  }
}
