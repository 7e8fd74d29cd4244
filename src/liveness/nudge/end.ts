import { afterEvent } from "../../agent/hooks/turns.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { Stopped } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type Lock, readLock, releaseLock } from "../../state/lock.ts";
import { isAlive, loopSession, sessions } from "../../state/sessions.ts";

/**
 * Ends the client and its commands, and frees the lock of the cycle that it had open. That cycle's items stay open, so
 * the next one is shown them. The caller holds the agent lock.
 */
export async function endAgent(bot: Bot): Promise<Stopped> {
  const stopped = await (await runtimeFor(bot)).stop();
  if (stopped.outcome === "left" || bot.readOnly) return stopped;
  const lock = readLock(bot);
  if (lock && hasLostItsAgent(lock, stopped)) releaseLock(bot);
  await noteExit(bot);
  return stopped;
}

/** Codex's lock names only a session, whose process may be unknown. One from a plain shell names nobody, and stays. */
function hasLostItsAgent({ agent, session }: Lock, { outcome }: Stopped): boolean {
  return agent === "gone" || (agent === "unknown" && session !== "" && outcome === "stopped");
}

/** A client that had to be killed ran no hook, and its turn and its wake would still count. */
async function noteExit(bot: Bot): Promise<void> {
  const session = loopSession(bot);
  if (!session || session.exited || isAlive(session)) return;
  await sessions.update(bot, ({ loop, others }) => ({
    loop: loop && afterEvent(loop, { type: "exit" }, undefined, bot.now()).session,
    others,
  }));
}
