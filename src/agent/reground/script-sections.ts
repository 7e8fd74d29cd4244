import { type Script, scriptsAt } from "../../scripts/find.ts";
import { runScript } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { readSecrets, redact } from "../../system/secrets.ts";
import { oneLine, printable } from "../../system/text.ts";
import { SECOND } from "../../system/time.ts";
import type { Section } from "./budget.ts";

/** The client ends the hook after 60 seconds. */
const ALL_SCRIPTS = 40 * SECOND;

/** Runs the `wake.d` scripts in order. None may take over half of the time left, so a hung one starves no other. */
export async function wakeSections(bot: Bot): Promise<Section[]> {
  const deadline = bot.now() + ALL_SCRIPTS;
  const sections: Section[] = [];
  for (const script of scriptsAt(bot.root, "wake")) {
    const timeout = Math.min(bot.settings.scripts.timeout_seconds * SECOND, (deadline - bot.now()) / 2);
    const lines = await linesFrom(bot, script, timeout).catch((error) => [`failed: ${oneLine(messageOf(error))}`]);
    sections.push({ title: oneLine(script.name), lines });
  }
  return sections;
}

/** What stands in for the scripts' sections while they run. */
export function unfinishedSections(bot: Bot): Section[] {
  const lines = ["not known: the cold start was cut short before the scripts had finished"];
  return scriptsAt(bot.root, "wake").map(({ name }) => ({ title: oneLine(name), lines }));
}

async function linesFrom(bot: Bot, script: Script, timeout: number): Promise<string[]> {
  if (timeout <= 0) return ["not run: the scripts before it used up the time"];
  const { ok, error, stdout } = await runScript(bot, script, { timeout });
  const output = printable(redact(stdout, readSecrets(bot.settings.name))).trimEnd();
  const lines = output ? output.split("\n") : [];
  // The failure comes first, where no cut can take it.
  if (!ok) return [`failed: ${error}`].concat(lines);
  return output ? lines : ["nothing"];
}
