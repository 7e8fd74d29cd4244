import { existsSync } from "node:fs";
import { missingForRestart } from "../../infra/variables.ts";
import { type Bot, settingsCopyPath } from "../../state/bot/open.ts";
import { secretsLeftBehind } from "../../state/bot/rename.ts";
import { installation } from "../../state/installation.ts";
import { readText } from "../../system/files/files.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { forwarderPath } from "../../system/launcher/lasting.ts";
import { isVersioned } from "../../system/launcher/versioned-paths.ts";
import { type Answer, no } from "../../system/verdict.ts";

/** What an upgrade, a move or a rename has broken or will break, though all may seem well while the agent runs. */
export function pathsAnswers(bot: Bot): Answer[] {
  const upgrade = commandLine(bot, "upgrade");
  const record = installation.read(bot);
  const missing = record ? missingForRestart(bot).join(" and ") : "";
  const secrets = secretsLeftBehind(readText(settingsCopyPath(bot)), bot.settings.name);
  const forwarder = forwarderPath();
  return [
    missing &&
      no(
        `a restart would fail, as the bot's PATH does not lead to ${missing}`,
        `In a shell that does, run: ${upgrade}`,
      ),
    record?.launcher &&
      isVersioned(record.launcher) &&
      no(`the units run ${record.launcher}, which will go with its version`, upgrade),
    record?.launcher === forwarder &&
      !existsSync(forwarder) &&
      no(`${forwarder} is gone, and the units and hooks run it`, upgrade),
    secrets && no(`the bot was renamed, and its secrets are still in ${secrets}`, upgrade),
  ].flatMap((answer) => answer || []);
}
