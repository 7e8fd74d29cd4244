import { commandLine } from "../../system/launcher/command-line.ts";
import { type Answer, allowLoopFix, checking, editLine, no, yes } from "../../system/verdict.ts";
import type { Doctor, ExaminedAgent } from "../client.ts";
import { claudePermissions, claudeStatePath, coversCommand, trustedByClaude } from "./config.ts";

export const doctor: Doctor = {
  userFile: (variables) => claudeStatePath(variables.CLAUDE_CONFIG_DIR),
  checks: async (agent) => [
    ...(await checking("trust", () => trustAnswer(agent))),
    ...(await checking("allow", () => allowAnswer(agent))),
  ],
};

function trustAnswer({ variables, folders, visit }: ExaminedAgent): Answer {
  return trustedByClaude(variables.CLAUDE_CONFIG_DIR).some((folder) => folders.includes(folder))
    ? yes("Claude Code trusts the folder")
    : no("Claude Code does not trust the folder yet, and will stop to ask you", visit);
}

export function allowAnswer({ bot, args, variables, program, rulesFault }: ExaminedAgent): Answer {
  // What one item takes, as the skill and the digest spell it.
  const needed = [
    ...["cycle begin", "items done KEY", "escalate"].map((words) => `${program} ${words}`),
    commandLine(bot, "cycle end --records 1"),
  ];
  const { allow, blocking, unaskingMode } = claudePermissions(bot.root, variables.CLAUDE_CONFIG_DIR, args);
  const blocker = blocking.find(({ rule }) => needed.some((command) => coversCommand(rule, command)));
  if (blocker)
    return no(`the rule ${blocker.rule} in ${blocker.file} stops the loop's commands`, editLine(blocker.file));

  const amiss = rulesFault();
  if (amiss) return no(amiss, commandLine(bot, "hook install"));
  const asked = needed.find((command) => !allow.some((rule) => coversCommand(rule, command)));
  if (!asked) return yes("the agent may run the loop's commands");
  if (unaskingMode) return yes(`the agent is in ${unaskingMode} mode, which needs no rules`);
  return no(`no rule allows "${asked}", so the agent may stop to ask`, allowLoopFix(bot));
}
