import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { claudeStatePath } from "../../clients/claude/config.ts";
import { type Client, clientOptions } from "../../clients/launch.ts";
import { agentVariables, type Variables } from "../../runtime/environment.ts";
import { clientIn } from "../../settings/client.ts";
import type { Bot } from "../../state/bot/open.ts";
import { isAlive, loopSession } from "../../state/sessions.ts";
import { commonGitDir } from "../../system/git/git.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { pidOf } from "../../system/process/identity.ts";
import { argumentsOf } from "../../system/process/list.ts";
import { type Check, checking } from "./check.ts";
import { allowAnswer, claudeTrustAnswer } from "./claude.ts";
import { codexChecks } from "./codex.ts";

/** The bot's agent as it runs, or else as it would be started. */
export interface Agent {
  bot: Bot;
  args: string[];
  running: boolean;
  variables: Variables;
  /** The folders that trust is recorded under: a worktree shares that of its main checkout. */
  folders: string[];
  /** The command that takes a person to the client's questions. */
  visit: string;
}

/** Whether the client itself would stop the loop, at a question or in its sandbox. */
export async function clientChecks(bot: Bot): Promise<Check[]> {
  const session = loopSession(bot);
  const client = clientIn(bot.settings) ?? session?.transcript?.client ?? "claude";
  const variables = agentVariables(bot);
  // A bot that names no client may have its agent elsewhere, as in a container, where we cannot see.
  if (!bot.settings.runtime.client && !existsSync(userFile(client, variables))) return [];

  const running = session?.process && isAlive(session) ? argumentsOf({ pid: pidOf(session.process) }) : undefined;
  const agent: Agent = {
    bot,
    args: running ?? clientOptions(bot, client),
    running: running !== undefined,
    variables,
    folders: [bot.root, dirname(commonGitDir(bot))],
    visit: commandLine(bot, "start"),
  };
  if (client === "codex") return codexChecks(agent);
  return [
    ...(await checking("trust", () => claudeTrustAnswer(agent))),
    ...(await checking("allow", () => allowAnswer(agent))),
  ];
}

function userFile(client: Client, { CLAUDE_CONFIG_DIR, CODEX_HOME }: Variables): string {
  if (client === "claude") return claudeStatePath(CLAUDE_CONFIG_DIR);
  return join(CODEX_HOME ?? join(homedir(), ".codex"), "config.toml");
}
