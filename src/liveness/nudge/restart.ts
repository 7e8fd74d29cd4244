import { clientOptions } from "../../clients/launch.ts";
import { recordStop } from "../../ledger/stops.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { Started } from "../../runtime/runtime.ts";
import { type ClientName, DEFAULT_CLIENT } from "../../settings/names.ts";
import { clientIn } from "../../settings/schema.ts";
import { nudgeLog } from "../../state/actions.ts";
import type { Bot } from "../../state/bot/open.ts";
import { readLock, releaseLock } from "../../state/lock.ts";
import { timelineOf } from "../deadlines.ts";
import { type Facts, hasNeverRun, isFirstLaunch } from "../facts.ts";
import { restarts } from "./records.ts";

export interface StartOptions {
  client?: ClientName;
  /** Begins a new session, and gives up the loop's for good. */
  fresh?: boolean;
}

/** Starts the agent if it is certainly gone, resuming the loop's session. The caller holds the agent lock. */
export async function restartAgent(
  bot: Bot,
  facts: Facts,
  why: "automatic" | "by hand",
  { client, fresh }: StartOptions = {},
): Promise<Started> {
  const at = bot.now();
  const kind = client ?? clientIn(bot.settings) ?? facts.session?.transcript?.client ?? DEFAULT_CLIENT;
  const args = clientOptions(bot, kind);
  // One client cannot resume the other's session.
  const known = (facts.session?.transcript?.client ?? kind) === kind ? facts.session?.id : undefined;
  const badSession = fresh ? facts.session?.id : facts.restarts.latest?.badSession;
  const session = known && known !== badSession ? known : undefined;
  // A person may need several tries to get a new bot going.
  const isFirst = why === "by hand" ? hasNeverRun(facts) : isFirstLaunch(facts);
  const times = why === "by hand" || isFirst ? [] : [...timelineOf(facts, at).restarts, at];
  const latest = { at, cycle: facts.cycles, badSession };

  // Recorded before the start, so that it counts even if this process is killed meanwhile.
  restarts.write(bot, { times, latest });
  const started = await (await runtimeFor(bot)).start({ kind, args, session });
  if (started.outcome === "present") {
    restarts.write(bot, facts.restarts);
    return started;
  }
  if (!isFirst) nudgeLog.add(bot, { at, kind: "restart" });
  if (started.outcome === "failed") restarts.write(bot, { times, latest: { ...latest, error: started.detail } });
  else if (started.agent.state === "gone")
    restarts.write(bot, {
      times,
      latest: { ...latest, badSession: session ?? badSession, error: started.agent.detail },
    });
  await releaseDeadLock(bot, at);
  return started;
}

/** A lock that names only a session, as Codex's does, would otherwise outlive its agent by an hour. */
async function releaseDeadLock(bot: Bot, restartedAt: number): Promise<void> {
  const lock = readLock(bot);
  if (!lock?.session || lock.agent !== "unknown" || lock.started > restartedAt || lock.beginCommand === "alive") return;
  await recordStop(bot, { seenBy: "restart", lock });
  releaseLock(bot);
}
