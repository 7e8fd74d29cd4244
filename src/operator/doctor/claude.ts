import { setRules, wantedRules } from "../../agent/hook-files/allow-rules.ts";
import { programInSkill } from "../../agent/hook-files/skill.ts";
import { rulesFault } from "../../agent/hook-files/status.ts";
import { claudePermissions, coversCommand, trustedByClaude } from "../../clients/claude/config.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { type Answer, allowLoopFix, editLine, no, yes } from "./check.ts";
import type { Agent } from "./client.ts";

export function claudeTrustAnswer({ variables, folders, visit }: Agent): Answer {
  return trustedByClaude(variables.CLAUDE_CONFIG_DIR).some((folder) => folders.includes(folder))
    ? yes("Claude Code trusts the folder")
    : no("Claude Code does not trust the folder yet, and will stop to ask you", visit);
}

export function allowAnswer({ bot, args, variables }: Agent): Answer {
  const target = { client: "claude", scope: "project", root: bot.root } as const;
  const program = programInSkill(target);
  // What one item takes, as the skill and the digest spell it.
  const needed = [
    ...["cycle begin", "items done KEY", "escalate"].map((words) => `${program} ${words}`),
    commandLine(bot, "cycle end --records 1"),
  ];
  const { allow, blocking, unaskingMode } = claudePermissions(bot.root, variables.CLAUDE_CONFIG_DIR, args);
  const blocker = blocking.find(({ rule }) => needed.some((command) => coversCommand(rule, command)));
  if (blocker)
    return no(`the rule ${blocker.rule} in ${blocker.file} stops the loop's commands`, editLine(blocker.file));

  const amiss = rulesFault(setRules(target, wantedRules(target, bot.settings), true));
  if (amiss) return no(amiss, commandLine(bot, "hook install"));
  const asked = needed.find((command) => !allow.some((rule) => coversCommand(rule, command)));
  if (!asked) return yes("the agent may run the loop's commands");
  if (unaskingMode) return yes(`the agent is in ${unaskingMode} mode, which needs no rules`);
  return no(`no rule allows "${asked}", so the agent may stop to ask`, allowLoopFix(bot));
}
