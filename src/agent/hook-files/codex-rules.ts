// Codex runs whatever its sandbox permits, and the loop's sandbox permits `pause` too. These rules make it ask first.
import { join } from "node:path";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import type { RuleChanges } from "./allow-rules.ts";
import { removeSealed, type SealedFile, sealState, writeSealed } from "./sealed.ts";
import { clientFolder, launcherInProject, type Target } from "./target.ts";

/** The first words of the commands that steer the bot's supervision. */
const STEERING = [
  "pause",
  "resume",
  "start",
  "nudge",
  "watchdog",
  "infra",
  "hook",
  "init",
  "upgrade",
  "uninstall",
  "channel",
  "monitor",
  "lock",
  "outage",
];

/** The first and second words of those that change a monitor's hooks, or what it holds the agent to. */
const STEERING_MONITORS = [
  ["tests", "review"],
  ["install", "uninstall", "accept"],
];

export function codexRulesPath(target: Target): string {
  return join(clientFolder(target), "rules", "opsbot-core.rules");
}

export function codexRules(root: string): string[] {
  const inside = launcherInProject({ scope: "project", root });
  const programs = [...(inside ? [`./${inside}`] : []), lastingLauncher(), "opsbot-core"];
  const starts = [[programs], [programs, "-C", root]];
  return starts
    .flatMap((start) => [
      [...start, STEERING],
      [...start, ...STEERING_MONITORS],
    ])
    .map((pattern) => `prefix_rule(pattern=${JSON.stringify(pattern)}, decision="prompt")`);
}

/** Writes the file, or with no rules removes it. One that the user has edited is left alone. */
export function setCodexRules(target: Target, wanted: readonly string[], dryRun: boolean): RuleChanges {
  const file: SealedFile = {
    path: codexRulesPath(target),
    body: `${wanted.join("\n")}\n`,
    seal: (sum) => `# opsbot-core ${sum}: "hook install" updates this file until you edit it.`,
  };
  const state = sealState(file);
  if (wanted.length === 0) {
    if (!dryRun) removeSealed(file.path, state);
    return { missing: [], extra: state === "stale" ? [file.path] : [] };
  }
  if (!dryRun) writeSealed(file, state);
  return { missing: state === "missing" || state === "stale" ? [...wanted] : [], extra: [] };
}
