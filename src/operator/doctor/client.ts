import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { setRules, wantedRules } from "../../agent/hook-files/allow-rules.ts";
import { isOurs } from "../../agent/hook-files/ownership.ts";
import { programInSkill } from "../../agent/hook-files/skill.ts";
import { rulesFault } from "../../agent/hook-files/status.ts";
import { CLIENTS } from "../../clients/index.ts";
import { agentVariables, clientOptions } from "../../clients/launch.ts";
import { DEFAULT_CLIENT } from "../../settings/names.ts";
import { clientIn } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { isAlive, loopSession } from "../../state/sessions.ts";
import { commonGitDir } from "../../system/git/git.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { pidOf } from "../../system/process/identity.ts";
import { argumentsOf } from "../../system/process/list.ts";
import { type Check } from "../../system/verdict.ts";

/** Whether the client itself would stop the loop, at a question or in its sandbox. */
export async function clientChecks(bot: Bot): Promise<Check[]> {
  const session = loopSession(bot);
  const client = clientIn(bot.settings) ?? session?.transcript?.client ?? DEFAULT_CLIENT;
  const doctor = await CLIENTS[client].doctor();
  const variables = agentVariables(bot);
  // A bot that names no client may have its agent elsewhere, as in a container, where we cannot see.
  if (!bot.settings.runtime.client && !existsSync(doctor.userFile(variables))) return [];

  const running = session?.process && isAlive(session) ? argumentsOf({ pid: pidOf(session.process) }) : undefined;
  const target = { client, scope: "project", root: bot.root } as const;
  return doctor.checks({
    bot,
    args: running ?? clientOptions(bot, client),
    running: running !== undefined,
    variables,
    folders: [bot.root, dirname(commonGitDir(bot))],
    visit: commandLine(bot, "start"),
    program: programInSkill(target),
    isOurHook: isOurs,
    rulesFault: () => rulesFault(setRules(target, wantedRules(target, bot.settings), true)),
  });
}
