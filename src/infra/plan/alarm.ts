import { join } from "node:path";
import source from "../../../units/watchdog-failed.sh.hbs";
import { keptChannelsName } from "../../scripts/find.ts";
import { scriptVariables } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import { homeRecordPath } from "../../system/git/home.ts";
import { journalCommand } from "../../system/systemd/journal.ts";
import { unitName } from "../../system/systemd/unit-names.ts";
import { linesOf } from "../../system/text.ts";
import { SECOND } from "../../system/time.ts";
import { watchdogDownFiles } from "../running/watchdog-down.ts";
import type { Unit } from "./unit.ts";

/** The unit that the watchdog's `OnFailure=` starts. */
export function alarmUnit(bot: Bot): Unit {
  const { name, timezone, scripts } = bot.settings;
  const { told, fallback, untold } = watchdogDownFiles(bot);
  const watchdog = unitName(name, "watchdog");
  const advice = `Read ${journalCommand(watchdog)}, correct the cause, then run: systemctl --user start ${watchdog}`;
  return {
    kind: "alarm",
    name: unitName(name, "watchdog-failed"),
    description: `${name}: alert that the watchdog cannot run`,
    script: linesOf(source({})).filter((line) => !line.startsWith("#")),
    args: [
      told,
      fallback,
      untold,
      join(bot.stateDir, "pause.json"),
      timezone,
      String(scripts.timeout_seconds),
      advice,
      keptChannelsName(bot),
      homeRecordPath(bot),
    ],
    // The script fills in each name.
    variables: scriptVariables(bot, { point: "escalate", name: "" }),
    limit: (scripts.timeout_seconds + 180) * SECOND,
  };
}
