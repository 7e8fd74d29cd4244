import { stateBranch } from "../ledger/branch/live.ts";
import { prepareRecord } from "../ledger/branch/restore.ts";
import type { Failure } from "../ledger/cycle-log/records.ts";
import { allowedScripts } from "../scripts/away.ts";
import { runScript } from "../scripts/run.ts";
import { type Bot, openBotOrLastGood } from "../state/bot/open.ts";
import type { Wait } from "./command-lock.ts";

/** `bot` has the settings as they are after the scripts, one of which may have pulled new ones. */
export type Prepared = Wait | { result: "ready"; bot: Bot } | { result: "failed"; bot: Bot; failure: Failure };

/** Runs the begin scripts, up to the first that fails. The caller holds the command lock. */
export async function runBeginScripts(bot: Bot): Promise<Prepared> {
  const scripts = allowedScripts(bot, "cycle.begin");
  for (const script of scripts) {
    const { ok, error } = await runScript(bot, script, { env: { OPSBOT_HOME_BRANCH: bot.home ?? "" } });
    if (!ok) return { result: "failed", bot, failure: { input: `cycle.d/begin/${script.name}`, error } };
  }
  const synced = scripts.length > 0 ? await openBotOrLastGood(bot) : bot;
  const who = stateBranch(synced) !== stateBranch(bot) && (await prepareRecord(synced));
  return who ? { result: "wait", who } : { result: "ready", bot: synced };
}
