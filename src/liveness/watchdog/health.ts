import { join } from "node:path";
import { keepChannels } from "../../alerts/kept-channels.ts";
import { stateBranch } from "../../ledger/branch/live.ts";
import { type Checker, COMMIT, recordsBackwards } from "../../ledger/cycle-log/records.ts";
import { readPushRecord } from "../../ledger/push.ts";
import { awayFromHome, HOME_INPUT } from "../../scripts/away.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import type { Bot } from "../../state/bot/open.ts";
import { clockOf } from "../../state/clock.ts";
import { installation } from "../../state/installation.ts";
import { readItems } from "../../state/items.ts";
import { statIfPresent } from "../../system/files/files.ts";
import { systemctl } from "../../system/systemd/systemctl.ts";
import { unitName } from "../../system/systemd/unit-names.ts";
import { MINUTE } from "../../system/time.ts";
import type { Facts, Health, Streak } from "../facts.ts";
import { checksLateAt } from "../sleep.ts";
import { mendState } from "./damage.ts";
import { lastSurvey } from "./records.ts";
import { observeOccurrences } from "./schedule.ts";

export async function observeHealth(bot: Bot): Promise<Health> {
  const channels = keepChannels(bot);
  return {
    settingsFault: bot.settingsFault,
    settingsSavedAt: settingsSavedAt(bot),
    away: awayFromHome(bot),
    damage: await mendState(bot),
    parked: readItems(bot).flatMap(({ key, parked }) => (parked ? [{ key, ...parked }] : [])),
    occurrences: await observeOccurrences(bot),
    inputs: failingInputs(bot),
    commit: (clockOf(bot) === "systemd" ? failingCommits(bot, "unit") : undefined) ?? failingCommits(bot, "agent"),
    push: readPushRecord(bot).failing,
    stateBranch: stateBranch(bot),
    units: await unitFindings(bot),
    channels: channels.map(({ name }) => name),
    lostChannels: channels.filter(({ lost }) => lost),
  };
}

export function settingsSavedAt(bot: Bot): number | undefined {
  return statIfPresent(join(bot.root, SETTINGS_FILE))?.mtimeMs;
}

/** Whether a check that is late is still running. */
export function isChecking(bot: Bot, facts: Facts): boolean {
  if (bot.now() < checksLateAt(facts) || !installation.read(bot)) return false;
  const shown = systemctl(["show", "--value", "--property=ActiveState", "--", unitName(bot.settings.name, "check")]);
  return shown.ok && shown.stdout.trim() === "activating";
}

/** The inputs that failed in the latest check, traced back as far as it matters. */
function failingInputs(bot: Bot): Health["inputs"] {
  const oldestAt = bot.now() - bot.settings.liveness.failing_minutes * MINUTE;
  const isBeginScript = (input: string) => input.startsWith("cycle.d/begin/");
  const streaks = new Map<string, Health["inputs"][number] & { complete?: boolean }>();
  const reached = { beginScripts: false, heartbeats: false };
  for (const { at, inbox_only, outcome, failed } of recordsBackwards(bot)) {
    // On systemd's clock a cycle begins without reading the inputs.
    if (inbox_only) continue;
    // A check away from home ran no script.
    if (outcome === "finished" || failed.some(({ input }) => input === HOME_INPUT)) continue;
    // A failed begin script ends the cycle before the heartbeats run, which says nothing about them.
    const aborted = failed.some(({ input }) => isBeginScript(input));
    for (const streak of streaks.values()) {
      if (streak.complete || (aborted && !isBeginScript(streak.input))) continue;
      if (failed.some(({ input }) => input === streak.input))
        Object.assign(streak, { since: at, times: streak.times + 1 });
      else streak.complete = true;
    }
    for (const { input, error } of failed) {
      const isLatest = !reached[isBeginScript(input) ? "beginScripts" : "heartbeats"];
      if (isLatest && input !== COMMIT && !streaks.has(input))
        streaks.set(input, { input, error, since: at, times: 1 });
    }
    reached.beginScripts = true;
    reached.heartbeats ||= !aborted;
    const known = [...streaks.values()].every(
      ({ complete, since, times }) => complete || (since < oldestAt && times > 1),
    );
    if (reached.heartbeats && known) break;
  }
  return [...streaks.values()];
}

/** Each checker has its own streak, since a commit that works for one may still fail in the agent's sandbox. */
function failingCommits(bot: Bot, checker: Checker): Streak | undefined {
  const oldestAt = bot.now() - bot.settings.liveness.failing_minutes * MINUTE;
  let streak: Streak | undefined;
  for (const { at, by, outcome, failed } of recordsBackwards(bot)) {
    if (by !== checker || outcome === "finished") continue;
    const failure = failed.find(({ input }) => input === COMMIT);
    if (!failure) break;
    streak = { since: at, times: (streak?.times ?? 0) + 1, error: streak?.error ?? failure.error };
    if (at < oldestAt && streak.times > 1) break;
  }
  return streak;
}

/** Asking systemd costs as much as the rest of a run, so healthy units are surveyed only a few times per limit. */
async function unitFindings(bot: Bot): Promise<Health["units"]> {
  if (!installation.read(bot)) return [];
  const before = lastSurvey.read(bot);
  const fresh = Math.abs(bot.now() - before.at) < (bot.settings.liveness.failing_minutes * MINUTE) / 4;
  if (fresh && before.troubles.length === 0) return [];
  // The survey renders every unit, with Handlebars.
  const troubles = (await import("./survey.ts")).surveyUnits(bot);
  if (troubles) lastSurvey.write(bot, { at: bot.now(), troubles });
  return troubles ?? before.troubles;
}
