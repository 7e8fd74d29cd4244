import { findCycle } from "../../ledger/cycle-log/records.ts";
import type { Bot } from "../../state/bot/open.ts";
import { readLock } from "../../state/lock.ts";
import { actualDueAt, progress } from "../../state/progress.ts";
import type { Session } from "../../state/sessions.ts";
import { isWaiting, readWakes } from "../../state/wakes.ts";

/**
 * Whether the end of a turn is no news to the nudge and the watchdog: nothing waited for it, and it brought no deadline
 * nearer. Their timers may then be early, and a run that comes early arms the exact one.
 */
export function isRoutineStop(bot: Bot, before: Session, after: Session): boolean {
  const unusual = ({ failure, unarmed, armed }: Session) => failure || unarmed || (armed?.wakes.length ?? 0) > 1;
  if (unusual(before) || unusual(after) || readLock(bot) || isWaiting(readWakes(bot))) return false;
  const promised = actualDueAt(progress.read(bot), findCycle(bot)?.due) ?? -Infinity;
  const due = ({ armed }: Session) => (armed?.fresh && armed.wakes[0]?.at) || promised;
  return bot.now() < due(before) && due(before) <= due(after);
}
