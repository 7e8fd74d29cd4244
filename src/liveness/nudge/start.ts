import type { Started } from "../../runtime/runtime.ts";
import type { ClientName } from "../../settings/names.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { Fault } from "../../system/fault.ts";
import { MINUTE } from "../../system/time.ts";
import { storedFacts } from "../observe.ts";
import { type NudgeResult, nudge, withAgentLock } from "./act.ts";
import { restartAgent } from "./restart.ts";

/** A restart by hand. It is not counted, and lifts the limit on restarts. */
export async function start(bot: Bot, client?: ClientName): Promise<{ started: Started; nudged?: NudgeResult }> {
  const launch = async (): Promise<Started> => {
    const facts = storedFacts(bot);
    if (!facts.agentAlive) return restartAgent(bot, facts, "by hand", { client });
    return {
      outcome: "present",
      agent: { state: "unknown", detail: "the process that ran the last cycle still runs" },
    };
  };
  const started = await withAgentLock(bot, launch, 2 * MINUTE);
  if (!started) throw new Fault("refused", "A nudge is still busy with the agent. Try again in a minute.");
  if (started.outcome !== "started" || started.agent.state === "gone") return { started };
  const nudged = await nudge(bot);
  requestRun(bot, "nudge", "watchdog");
  return { started, nudged };
}
