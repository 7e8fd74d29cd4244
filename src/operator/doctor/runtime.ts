import coerce from "semver/functions/coerce.js";
import { installedVariables, isOnPath } from "../../infra/variables.ts";
import { RUNTIMES, runtimeFor } from "../../runtime/index.ts";
import type { AgentView } from "../../runtime/runtime.ts";
import { DEFAULT_CLIENT } from "../../settings/names.ts";
import { clientIn } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { runProgram } from "../../system/process/program.ts";
import { type Answer, no, unsure, yes } from "../../system/verdict.ts";

export interface Asked {
  runtime: Answer;
  view: AgentView;
}

/** Looks for the agent as the units do. A server that is not running is no fault, as long as it can be started. */
export async function askRuntime(bot: Bot): Promise<Asked> {
  const view = await (await runtimeFor(bot)).look();
  return { view, runtime: judgeRuntime(bot, view) };
}

export function agentAnswer(bot: Bot, { runtime, view: { state, detail } }: Asked): Answer {
  if (runtime.verdict !== "yes") return unsure("it needs the runtime");
  switch (state) {
    case "idle":
    case "working":
    case "launching":
      return yes(detail);
    case "dialog":
      return no(`${detail}; answer it`, commandLine(bot, "attach"));
    case "draft":
      return no(`${detail}; send it or clear it`, commandLine(bot, "attach"));
    case "unknown":
    case "unreachable":
      return unsure(detail, commandLine(bot, "attach"));
    case "gone":
    case "down": {
      const client = clientIn(bot.settings) ?? DEFAULT_CLIENT;
      const start = commandLine(bot, "start");
      if (isOnPath(client, installedVariables(bot, ["PATH"]).PATH)) return no(`it is not started: ${detail}`, start);
      const fix = `Install ${client}, then run: ${commandLine(bot, "infra install")} && ${start}`;
      return no(`it is not started, and ${client} is not on the bot's PATH`, fix);
    }
  }
}

function judgeRuntime(bot: Bot, { state, detail }: AgentView): Answer {
  const { adapter } = bot.settings.runtime;
  const { versionFlag, oldest } = RUNTIMES[adapter];
  const asked = runProgram(adapter, [versionFlag], { env: installedVariables(bot, ["PATH"]) });
  const version = /\d+(\.\d+)+/.exec(asked.stdout)?.[0];
  const named = [adapter, version].filter(Boolean).join(" ");
  const install = `Install ${adapter} ${oldest} or later, then run: ${commandLine(bot, "infra install")}`;
  if (state !== "down" && state !== "unreachable") return yes(`${named} answers`);
  if (asked.missing) return no(`${adapter} is not on the bot's PATH, and ${detail}`, install);
  if (coerce(version)?.compare(coerce(oldest) ?? oldest) === -1) return no(`${named} is too old`, install);
  if (state === "unreachable")
    return no(detail, `Restart its server if this cannot reach it either: ${commandLine(bot, "attach")}`);
  return yes(`${named} is installed, and its server starts with the agent`);
}
