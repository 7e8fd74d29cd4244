import type { Bot } from "../../state/bot/open.ts";
import type { Holder } from "../../state/lock.ts";
import type { Answer, HookEvent } from "../hooks/dispatch.ts";
import type { Section } from "./budget.ts";
import { howToRead, publish } from "./gate.ts";
import { composePack } from "./pack.ts";
import { armGate, type Pack, packPath } from "./pending-packs.ts";
import { unfinishedSections, wakeSections } from "./script-sections.ts";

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
