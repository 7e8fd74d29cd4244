import { statSync } from "node:fs";
import { CHANNELS, serviceFor } from "../../alerts/channels/services.ts";
import { channelsOf, lostChannelAdvice } from "../../alerts/kept-channels.ts";
import { lastDrill } from "../../alerts/last-drill.ts";
import type { Script } from "../../scripts/find.ts";
import { alerts } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot/open.ts";
import { ifPresent, readText } from "../../system/files/files.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { readSecrets, secretsPath } from "../../system/secrets.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { count, oneLine } from "../../system/text.ts";
import { type Answer, editLine, no, unsure, yes } from "../../system/verdict.ts";
import { localTime } from "../../system/zone.ts";

export function secretsAnswers({ settings }: Bot): Answer[] {
  const path = secretsPath(settings.name);
  const mode = ifPresent(() => statSync(path).mode & 0o777);
  if (mode === undefined) return [yes(`there are none, as ${path} does not exist`)];
  const { values, problems } = readSecrets(settings.name);
  const faults = problems.map((problem) => no(problem, editLine(path)));
  if (mode & 0o077)
    faults.unshift(no(`${path} is open to others (mode ${mode.toString(8)})`, `chmod 600 ${shellQuote(path)}`));
  return faults.length > 0 ? faults : [yes(`${count(Object.keys(values).length, "value")} in ${path}, for you alone`)];
}

export function channelAnswers(bot: Bot): Answer[] {
  const scripts = channelsOf(bot);
  if (scripts.length === 0) return [noChannel(bot)];
  return scripts.map((script) =>
    script.lost
      ? no(`${oneLine(script.name)} ${script.lost}, so its last good copy is used`, lostChannelAdvice([script]))
      : channelAnswer(bot, script),
  );
}

export function noChannel(bot: Bot): Answer {
  const detail = `opsbot.d/escalate.d/ has no script, so nobody can be told; choose from ${CHANNELS.join(", ")}`;
  return no(detail, commandLine(bot, "channel add ntfy"));
}

/** Nothing is sent, so only a drill since the last change shows that a script reaches anyone. */
function channelAnswer(bot: Bot, script: Script): Answer {
  const name = oneLine(script.name);
  const [file, drill] = [secretsPath(bot.settings.name), commandLine(bot, "drill")];
  const unset = unsetSecrets(bot, script);
  if (unset.length > 0) return no(`${name} needs ${unset.join(" and ")} in the secrets file`, editLine(file));

  const mend = `Mend that, then run: ${drill}`;
  const { refusals, outbox } = alerts.read(bot);
  const refusal = refusals.find((each) => each.script === script.name);
  if (refusal) return no(`${name} refused its last message: ${refusal.error}`, mend);
  const stuck = outbox.map(({ deliveries }) => deliveries[script.name]).find((each) => each?.state === "retry");
  if (stuck) return no(`${name} has not yet taken a message: ${stuck.error}`, mend);

  const drilled = lastDrill.read(bot).find((each) => each.script === script.name);
  if (!drilled) return unsure(`${name} has not been through a drill`, drill);
  const changed = [script.path, file].some((path) => (ifPresent(() => statSync(path).mtimeMs) ?? 0) > drilled.at);
  if (changed) return unsure(`${name} or the secrets have changed since the last drill`, drill);
  if (drilled.error) return no(`${name} failed the last drill: ${drilled.error}`, mend);
  return yes(`${name} passed a drill at ${localTime(drilled.at, bot.settings.timezone)}`);
}

function unsetSecrets(bot: Bot, { path }: Script): string[] {
  const text = readText(path) ?? "";
  const kind = CHANNELS.find((each) => text.includes(`channel send ${each}`));
  const { values } = readSecrets(bot.settings.name);
  return (kind ? serviceFor(kind, values).secrets : []).map(({ name }) => name).filter((name) => !values[name]);
}
