// Codex runs whatever its sandbox permits, and the loop's sandbox permits `pause` too. These rules make it ask first.
import type { AllowRules } from "../client.ts";

/** The first words of the commands that steer the bot's supervision. */
const STEERING = [
  "pause",
  "resume",
  "budget",
  "start",
  "stop",
  "restart",
  "interrupt",
  "screen",
  "nudge",
  "watchdog",
  "infra",
  "hook",
  "init",
  "upgrade",
  "uninstall",
  "channel",
  "chat",
  "approvals",
  "monitor",
  "lock",
  "outage",
  "state",
];

/** The first and second words of those that change a monitor's hooks, or what it holds the agent to. */
const STEERING_MONITORS = [
  ["tests", "review"],
  ["install", "uninstall", "accept"],
];

export const allowRules: AllowRules = {
  keptIn: "file",
  path: "rules/opsbot-core.rules",
  wanted: ({ root, programs }) =>
    [[programs], [programs, "-C", root]]
      .flatMap((start) => [
        [...start, STEERING],
        [...start, ...STEERING_MONITORS],
      ])
      .map((pattern) => `prefix_rule(pattern=${JSON.stringify(pattern)}, decision="prompt")`),
};
