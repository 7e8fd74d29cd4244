import { lastDrill } from "../../alerts/last-drill.ts";
import { withScriptWorking } from "../../alerts/outbox.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { parseJson } from "../../system/json.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { type Check, no, yes } from "../../system/verdict.ts";
import { noChannel } from "../doctor/channel.ts";
import { drillAgent } from "./agent.ts";
import { runLikeWatchdog } from "./in-unit.ts";
import { type Trial, trialSchema } from "./trial.ts";

export interface DrillResult {
  /** Every script took the message, and the runtime could be asked. The agent counts only if it was drilled. */
  passed: boolean;
  checks: Check[];
}

/** With `agentLimit`, an item goes through the agent too, which has that long to close it. */
export async function drill(bot: Bot, agentLimit?: number): Promise<DrillResult> {
  const { stdout, stderr } = await runLikeWatchdog(bot, ["drill-inside", "--json"]);
  const trial = trialSchema.safeParse(parseJson(stdout)).data;
  if (!trial) {
    const detail = `opsbot-core cannot run in a unit like the watchdog's: ${oneLine(stderr) || "it ended with no result"}`;
    return { passed: false, checks: [{ name: "unit", ...no(detail, commandLine(bot, "doctor")) }] };
  }
  await record(bot, trial.sent);

  const channels = trial.sent.map(({ script, error }) =>
    error ? no(`${oneLine(script)} failed: ${error}`) : yes(`${oneLine(script)} took the test message`),
  );
  const needed = [
    ...(channels.length > 0 ? channels : [noChannel(bot)]).map((answer) => ({ name: "channel", ...answer })),
    { name: "runtime", ...trial.runtime },
  ];
  const drilled = agentLimit === undefined ? undefined : await drillAgent(bot, agentLimit);
  return {
    passed: [...needed, ...(drilled ? [drilled] : [])].every(({ verdict }) => verdict === "yes"),
    checks: [...needed, { name: "agent", ...(drilled ?? trial.agent) }],
  };
}

/** Stores the results, and clears the permanent failure of each script that delivered the test. */
async function record(bot: Bot, sent: Trial["sent"]): Promise<void> {
  lastDrill.write(
    bot,
    sent.map((result) => ({ ...result, at: bot.now() })),
  );
  const mended = alerts
    .read(bot)
    .refusals.filter(({ script }) => sent.some((each) => each.script === script && !each.error));
  if (mended.length === 0) return;
  await alerts.update(bot, (before) =>
    mended.reduce((sofar, { script }) => withScriptWorking(sofar, script, bot.now()), before),
  );
  requestRun(bot, "watchdog");
}
