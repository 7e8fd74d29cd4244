import type { Bot } from "../state/bot/open.ts";
import { Fault } from "../system/fault.ts";
import { readSecrets, redact } from "../system/secrets.ts";
import { suggestion } from "../system/suggestion.ts";
import { oneLine } from "../system/text.ts";
import { whyNoScriptRuns } from "./away.ts";
import { entriesAt, type Script } from "./find.ts";
import { runScript, type ScriptResult } from "./run.ts";

/** Runs a script of `action.d/` on our own stdin. The agent reads its stdout, so that is redacted too. */
export async function runAction(bot: Bot, name: string, args: readonly string[]): Promise<ScriptResult> {
  const refusal = whyNoScriptRuns(bot);
  if (refusal) throw new Fault("unusable", refusal);
  const script = findAction(bot, name);
  // Read beforehand, since an action may replace a token, and again afterwards for the one that replaced it.
  const before = readSecrets(bot.settings.name);
  const result = await runScript(bot, script, { args, inheritsInput: true });
  // A script that was stopped may have printed half a secret, which `redact` knows by the mark of a cut.
  const printed = result.stdout && result.ending.kind !== "exit" ? `${result.stdout}…` : result.stdout;
  return { ...result, stdout: [before, readSecrets(bot.settings.name)].reduce(redact, printed) };
}

/** The name is looked up in the folder's listing, so no path can lead out of it. */
function findAction({ root }: Bot, name: string): Script {
  const entries = entriesAt(root, "action");
  const script = entries.find((entry) => entry.name === name);
  if (script?.skipped) throw new Fault("unusable", `opsbot.d/action.d/${oneLine(name)} cannot run: ${script.skipped}.`);
  if (script) return script;
  const names = entries.filter(({ skipped }) => !skipped).map((entry) => oneLine(entry.name));
  const known = names.length > 0 ? `has ${names.join(", ")}` : "has none";
  throw new Fault(
    "unusable",
    `Unknown action "${oneLine(name)}".${suggestion(name, names)} opsbot.d/action.d/ ${known}.`,
  );
}
