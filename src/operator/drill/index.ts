import { lastDrill } from "../../alerts/last-drill.ts";
import { withScriptWorking } from "../../alerts/outbox.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { parseJson } from "../../system/json.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import { type Answer, type Check, no, yes } from "../../system/verdict.ts";
import { withChallenge } from "../chat/challenge.ts";
import { noChannel } from "../doctor/channel.ts";
import { drillAgent } from "./agent.ts";
import { runLikeWatchdog } from "./in-unit.ts";
import { type Trial, trialSchema } from "./trial.ts";
import { awaitReplies, twoWayChannels } from "./way-back.ts";

export interface DrillResult {
  /** Every script took the message, each code came back, and the runtime could be asked. The agent counts only if it was drilled. */
  passed: boolean;
  checks: Check[];
}

interface DrillOptions {
  /** With it, an item goes through the agent too, which has that long to close it. */
  agentLimit?: number;
  /** With it, a bot with two-way chat waits that long for a code on each channel. `waiting` is told when that begins. */
  wayBack?: { limit: number; waiting: (channels: string[]) => void };
}

export function drill(bot: Bot, { agentLimit, wayBack }: DrillOptions = {}): Promise<DrillResult> {
  const channels = twoWayChannels(bot);
  if (!wayBack || channels.length === 0) return runDrill(bot, agentLimit, async () => []);
  // The sending comes before the wait, and has its own limit.
  const limit = wayBack.limit + bot.settings.scripts.timeout_seconds * SECOND + MINUTE;
  return withChallenge(bot, { purpose: "drill", channels, limit }, (text) =>
    runDrill(bot, agentLimit, () => {
      wayBack.waiting(channels);
      return awaitReplies(bot, text, wayBack.limit);
    }),
  );
}

async function runDrill(
  bot: Bot,
  agentLimit: number | undefined,
  replies: () => Promise<Answer[]>,
): Promise<DrillResult> {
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
  const wayBack = trial.sent.some(({ error }) => !error) ? await replies() : [];
  const needed = [
    ...(channels.length > 0 ? channels : [noChannel(bot)]).map((answer) => ({ name: "channel", ...answer })),
    ...wayBack.map((answer) => ({ name: "chat", ...answer })),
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
