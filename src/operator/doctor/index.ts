import { stateBranch } from "../../ledger/branch/live.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { botCheckout } from "../../state/bot/home.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import type { Repo } from "../../system/git/repo.ts";
import { type Check, checking, no, unsure } from "../../system/verdict.ts";
import { channelAnswers, secretsAnswers } from "./channel.ts";
import { checkoutAnswer, pushAnswer, settingsAnswer, stateAnswer } from "./checkout.ts";
import { clientChecks } from "./client.ts";
import { homeAnswers } from "./home.ts";
import { hooksAnswers, lingerAnswer, managerAnswer, pathsAnswers, unitsAnswers } from "./host.ts";
import { agentAnswer, askRuntime } from "./runtime.ts";
import { scriptsAnswers } from "./scripts.ts";
import { stateBranchAnswer, statePushAnswer } from "./state-branch.ts";

/** Checks each link from the settings to the operator's phone, and changes nothing. */
export async function doctor(given: Repo, monitorChecks: (bot: Bot) => Promise<Check[]>): Promise<Check[]> {
  const checkout = { ...botCheckout(given), readOnly: true };
  const bot = await openBotOrLastGood(checkout).catch(() => undefined);
  const repo = { ...checkout, home: bot?.home ?? checkout.home };
  const branch = bot && stateBranch(bot);
  const asked = bot && (await askRuntime(bot));
  const manager = await checking("manager", managerAnswer);
  const reachable = manager.every(({ verdict }) => verdict === "yes");
  const unset = unsure("it needs the settings");
  return [
    ...(await checking("settings", () => settingsAnswer(repo))),
    ...(await checking("git", () => (branch ? stateBranchAnswer(bot, branch) : checkoutAnswer(repo)))),
    ...(await checking("home", () => homeAnswers(repo))),
    ...(await checking("push", () => (branch ? statePushAnswer(bot, branch) : pushAnswer(repo)))),
    ...(await checking("logs", () => logFaults(repo).map((fault) => no(fault, "Correct or remove those lines.")))),
    ...(await checking("state", () => stateAnswer(repo))),
    ...(await checking("scripts", () => scriptsAnswers(repo))),
    ...manager,
    ...(await checking("linger", lingerAnswer)),
    ...(await checking("units", () => (!bot ? unset : reachable ? unitsAnswers(bot) : unsure("it needs the manager")))),
    ...(await checking("hooks", () => (bot ? hooksAnswers(bot) : unset))),
    ...(await checking("paths", () => (bot ? pathsAnswers(bot) : []))),
    ...(bot ? await clientChecks(bot) : []),
    ...(await checking("runtime", () => asked?.runtime ?? unset)),
    ...(await checking("agent", () => (asked ? agentAnswer(bot, asked) : unset))),
    ...(await checking("secrets", () => (bot ? secretsAnswers(bot) : unset))),
    ...(await checking("channel", () => (bot ? channelAnswers(bot) : unset))),
    ...(bot ? await monitorChecks(bot) : []),
  ];
}
