import { whyNoScriptRuns } from "../../scripts/away.ts";
import { startFault } from "../../scripts/failure.ts";
import { entriesAt, parseMonitorFile, pointFolder } from "../../scripts/find.ts";
import { scriptVariables } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import { isStopped, latestPause } from "../../state/pause.ts";
import { Fault } from "../../system/fault.ts";
import { withoutRepository } from "../../system/git/git.ts";
import { calledLauncher } from "../../system/launcher/lasting.ts";
import { readSecrets } from "../../system/secrets.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { suggestion } from "../../system/suggestion.ts";
import { oneLine } from "../../system/text.ts";

/** Shell code by which the launcher becomes a monitor, so that no Node stays resident. It holds the secrets. */
export function monitorShellCode(bot: Bot, file: string): { code: string; warnings: string[] } {
  const away = whyNoScriptRuns(bot);
  if (away) return { code: standBy(bot, file), warnings: [away] };
  // A watcher goes on, since it could not make up for the events that it missed.
  if (parseMonitorFile(file).span !== undefined && isStopped(latestPause.read(bot)))
    return { code: "exit 0", warnings: ["The bot is stopped, so no probe runs."] };
  const entries = entriesAt(bot.root, "monitor");
  const script = entries.find((entry) => entry.name === file);
  if (!script) {
    const known = entries.map((entry) => entry.name);
    const folder = pointFolder(bot.root, "monitor");
    throw new Fault("unusable", `${folder} has no "${oneLine(file)}".${suggestion(file, known)}`);
  }
  const fault = script.skipped ?? startFault(script.path);
  if (fault) throw new Fault("unusable", `Cannot run ${script.path}: ${fault}.`);

  const secrets = readSecrets(bot.settings.name);
  const inherited = withoutRepository(process.env);
  const dropped = Object.keys(process.env).filter((name) => !(name in inherited));
  const variables = Object.entries({ ...secrets.values, ...scriptVariables(bot, script) });
  const lines = [
    `cd ${shellQuote(bot.root)} || exit 2`,
    ...dropped.map((name) => `unset ${name}`),
    ...variables.map(([name, value]) => `export ${name}=${shellQuote(value)}`),
    `exec ${shellQuote(script.path)}`,
  ];
  return { code: lines.join("\n"), warnings: secrets.problems };
}

/** Away from home a monitor has not failed: a probe leaves out this run, and a watcher waits to start. */
function standBy(bot: Bot, file: string): string {
  if (parseMonitorFile(file).span !== undefined) return "exit 0";
  return `sleep 30; exec ${[calledLauncher(), "-C", bot.root, "monitor", "exec", file].map(shellQuote).join(" ")}`;
}
