import { whyNoScriptRuns } from "../../scripts/away.ts";
import type { Bot } from "../../state/bot/open.ts";
import { type Holder, isHeldBy, readLock } from "../../state/lock.ts";
import { messageOf } from "../../system/fault.ts";
import { whereCommitted } from "../../system/git/home.ts";
import { readCommitted } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { localTime } from "../../system/zone.ts";
import { fitSections, type Section, WHOLE_READ } from "./budget.ts";
import { stateSections } from "./state-sections.ts";

const UNTRUSTED = "memory before this point is untrusted: open the source before saying";

/** The text of the reground pack for one session, around the sections that `wake.d` scripts and monitors gave. */
export function composePack(bot: Bot, who: Holder, given: readonly Section[]): string {
  const { name, timezone, cold_start } = bot.settings;
  const title = `# Reground pack of ${name}, ${localTime(bot.now(), timezone)}`;
  const away = whyNoScriptRuns(bot);
  const body = [
    bot.settingsFault && `The last good settings are in use. ${oneLine(bot.settingsFault)}`,
    away && `Note: ${away}`,
    ruleCard(bot),
    ...fitSections([...given, ...stateSections(bot)], cold_start.budget_bytes),
    `## Next\n${nextStep(bot, who)}`,
    UNTRUSTED,
  ]
    .filter(Boolean)
    .join("\n\n");
  const tooLong = Buffer.byteLength(body) > WHOLE_READ;
  return `${title}${tooLong ? "\nOne read may not show all of this file. Read on to its end." : ""}\n\n${body}\n`;
}

function ruleCard(bot: Bot): string | undefined {
  const path = bot.settings.rule_card;
  if (!path) return undefined;
  const heading = `## Rule card: ${oneLine(path)}`;
  try {
    const card = readCommitted(bot, path) ?? `It is missing ${whereCommitted(bot)}. Tell the operator.`;
    return `${heading}\n${card.replace(/\n$/, "")}`;
  } catch (error) {
    return `${heading}\n${oneLine(messageOf(error))}`;
  }
}

function nextStep(bot: Bot, who: Holder): string {
  const lock = readLock(bot);
  if (!lock || !isHeldBy(lock, who)) return `Start a cycle: ${commandLine(bot, "cycle begin")}`;
  return [
    `This session has a cycle open, begun ${localTime(lock.started, bot.settings.timezone)}.`,
    "Finish that one, and do not begin another. Its work may be partly done.",
    `When done: ${commandLine(bot, "cycle end --records N")}`,
  ].join("\n");
}
