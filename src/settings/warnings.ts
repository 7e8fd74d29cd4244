import { paceSeconds } from "./cadence.ts";
import { CADENCE_DEFAULTS, type Pace, type Settings } from "./schema.ts";

type Rule = [applies: boolean, warning: string];

/** Settings that are allowed, but work against each other. */
export function settingsWarnings(settings: Settings): string[] {
  const { loop } = settings;
  const rules: Rule[] = [
    ...(loop.clock === "agent" ? agentClockRules(settings) : systemdClockRules(settings)),
    [
      loop.prompt.length > 800 || loop.prompt.split("\n").length > 3,
      "loop.prompt: over 800 characters or three lines, so Claude Code takes it as pasted text and runs no /command in it",
    ],
    [
      settings.home_branch !== undefined && settings.state.branch === undefined,
      "home_branch: without state.branch, the bot's own commits keep the sync from fast-forwarding it",
    ],
  ];
  return rules.filter(([applies]) => applies).map(([, warning]) => warning);
}

function agentClockRules(settings: Settings): Rule[] {
  const { cadence, liveness } = settings;
  const longestSleep = Math.max(...Object.keys(CADENCE_DEFAULTS).map((pace) => paceSeconds(settings, pace as Pace)));
  return [
    [
      liveness.watchdog_minutes * 60 < cadence.cap,
      `liveness.watchdog_minutes: below cadence.cap (${cadence.cap} s), so a healthy sleep can raise an alarm`,
    ],
    [
      liveness.nudge_minutes * 60 < longestSleep,
      `liveness.nudge_minutes: below the longest sleep (${longestSleep} s), so a healthy loop will be nudged`,
    ],
    [
      liveness.watchdog_minutes <= liveness.nudge_minutes,
      "liveness.watchdog_minutes: not above liveness.nudge_minutes, so the alarm comes before a nudge can help",
    ],
  ];
}

function systemdClockRules({ liveness, loop }: Settings): Rule[] {
  return [
    [
      liveness.watchdog_minutes <= liveness.grace_minutes,
      "liveness.watchdog_minutes: not above liveness.grace_minutes, so the alarm comes before work is late",
    ],
    [
      loop.roll_call_hours > 0 && loop.roll_call_hours < 1,
      "loop.roll_call_hours: below 1, so an idle bot spends over 24 model turns a day",
    ],
    [/^\/loop\b/.test(loop.prompt), "loop.prompt: /loop has the agent keep a second clock beside systemd's"],
  ];
}
