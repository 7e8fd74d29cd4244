import { allowedScripts } from "../../scripts/away.ts";
import { type Script } from "../../scripts/find.ts";
import { runScript } from "../../scripts/run.ts";
import type { Bot } from "../../state/bot/open.ts";
import type { Holder } from "../../state/lock.ts";
import { messageOf } from "../../system/fault.ts";
import { readSecrets, redact } from "../../system/secrets.ts";
import { oneLine, printable } from "../../system/text.ts";
import { SECOND } from "../../system/time.ts";
import type { Answer, HookEvent } from "../hooks/dispatch.ts";
import type { Section } from "./budget.ts";
import { howToRead, publish } from "./gate.ts";
import { composePack } from "./pack.ts";
import { armGate, type Pack, packPath } from "./pending-packs.ts";

/** Gives the sections that monitors add to the pack. */
type More = (bot: Bot) => Promise<Section[]>;

/** Answers a SessionStart. `inline` puts the whole pack in the answer, where otherwise it only points to the file. */
export async function startSession(event: HookEvent, inline: boolean, more: More): Promise<Answer | undefined> {
  const { bot, role, client, input, pid } = event;
  if (!bot) return undefined;
  const { name } = bot.settings;
  if (role === "visitor") return { context: `The loop of ${name} runs in another session. Do not run cycles here.` };
  const { path, text } = await writePack(bot, { session: input.session_id ?? "", pid }, more);
  const pointer = `Every tool is refused until you have read the reground pack of ${name}. ${howToRead(client, path)}`;
  return { context: inline ? text.trimEnd() : pointer };
}

/** The pack as it would be now. Nothing is written, and the gate stays as it is. */
export async function packText(bot: Bot, who: Holder, more: More): Promise<string> {
  return composePack(bot, who, [...(await wakeSections(bot)), ...(await more(bot))]);
}

/** Writes the pack and arms the gate: once before the scripts run, so that a hook killed among them still regrounds. */
export async function writePack(bot: Bot, who: Holder, more?: More): Promise<Pack> {
  const added = (await more?.(bot)) ?? [];
  const arm = (text: string) => {
    const pack = { path: packPath(bot.settings.name), text };
    publish(pack);
    armGate(bot, who.session, pack);
    return pack;
  };
  const unfinished = unfinishedSections(bot);
  const first = arm(composePack(bot, who, [...unfinished, ...added]));
  return unfinished.length === 0 ? first : arm(composePack(bot, who, [...(await wakeSections(bot)), ...added]));
}

/** The client ends the hook after 60 seconds. */
const ALL_SCRIPTS = 40 * SECOND;

/** Runs the `wake.d` scripts in order. None may take over half of the time left, so a hung one starves no other. */
async function wakeSections(bot: Bot): Promise<Section[]> {
  const deadline = bot.now() + ALL_SCRIPTS;
  const sections: Section[] = [];
  for (const script of allowedScripts(bot, "wake")) {
    const timeout = Math.min(bot.settings.scripts.timeout_seconds * SECOND, (deadline - bot.now()) / 2);
    const lines = await linesFrom(bot, script, timeout).catch((error) => [`failed: ${oneLine(messageOf(error))}`]);
    sections.push({ title: oneLine(script.name), lines });
  }
  return sections;
}

/** What stands in for the scripts' sections while they run. */
function unfinishedSections(bot: Bot): Section[] {
  const lines = ["not known: the cold start was cut short before the scripts had finished"];
  return allowedScripts(bot, "wake").map(({ name }) => ({ title: oneLine(name), lines }));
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
