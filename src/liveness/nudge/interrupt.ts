import { afterEvent } from "../../agent/hooks/turns.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { AgentView, Runtime } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { lastInterruption } from "../../state/interruption.ts";
import { isHeldBy, readLock, releaseLock } from "../../state/lock.ts";
import { isAlive, loopSession, sessions } from "../../state/sessions.ts";
import { pollUntil } from "../../system/poll.ts";
import { SECOND } from "../../system/time.ts";

export interface Interrupted {
  /** `no-turn`: none was running, so no key was pressed. `failed`: one may still be running. */
  outcome: "interrupted" | "no-turn" | "failed";
  agent: AgentView;
}

/** Ends the running turn with Esc, and frees its cycle's lock. The items stay open. The caller holds the agent lock. */
export async function interruptTurn(bot: Bot): Promise<Interrupted> {
  const runtime = await runtimeFor(bot);
  const before = await runtime.look();
  if (hasNoTurn(before)) return { outcome: "no-turn", agent: before };
  // Esc at a question that no turn asked, such as trust in the folder, would make the client exit.
  const atDialog = before.state === "dialog" && isInTurn(bot);
  if (before.state !== "working" && !atDialog)
    return { outcome: before.limit === "menu" ? "no-turn" : "failed", agent: before };

  lastInterruption.write(bot, bot.now());
  const agent = await (atDialog ? refuseAndWait(runtime) : runtime.interrupt());
  if (!hasNoTurn(agent)) return { outcome: "failed", agent };
  await recordTurnEnd(bot);
  return { outcome: "interrupted", agent };
}

/** A client that was killed ran no hook, so its turn stays on record as running. */
function isInTurn(bot: Bot): boolean {
  const session = loopSession(bot);
  return session?.turn?.state === "running" && isAlive(session);
}

/** Codex works on for a moment after its dialog has closed. */
async function refuseAndWait(runtime: Runtime): Promise<AgentView> {
  const isAtRest = ({ state }: AgentView) => state !== "working";
  const agent = await runtime.refuseDialog();
  return isAtRest(agent) ? agent : pollUntil(() => runtime.look(), isAtRest, 10 * SECOND);
}

function hasNoTurn({ state, atRest }: AgentView): boolean {
  return ["idle", "draft", "launching", "gone", "down"].includes(state) || Boolean(atRest);
}

/** Records the end of a turn that no hook has reported, as after Esc, and frees the lock of its cycle. */
export async function recordTurnEnd(bot: Bot): Promise<void> {
  const lock = readLock(bot);
  const { loop } = await sessions.update(bot, ({ loop, others }) => ({
    loop: loop && afterEvent(loop, { type: "interrupt-command" }, lock?.progress?.serial, bot.now()).session,
    others,
  }));
  if (lock && loop && (lock.work || isHeldBy(lock, { session: loop.id, pid: "" }))) releaseLock(bot);
}
