import { paceSeconds } from "./cadence.ts";
import { CADENCE_DEFAULTS, type Pace, type Settings } from "./schema.ts";

/** Settings that are allowed, but work against each other. */
export function settingsWarnings(settings: Settings): string[] {
  const { cadence, liveness, loop } = settings;
  const longestSleep = Math.max(...Object.keys(CADENCE_DEFAULTS).map((pace) => paceSeconds(settings, pace as Pace)));
  const rules: [boolean, string][] = [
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
